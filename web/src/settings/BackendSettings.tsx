import { useState } from "react";
import { type Backend, backend, switchBackend } from "../api/backend";
import { useAction } from "../api/cache";
import { request, Unreachable } from "../api/client";
import { Button } from "../ui/Button";
import { Problem, TextField } from "../ui/Field";

/** An address is kept only once a mobiletester has answered there. The way back to this server is always open. */
async function connect(next: Backend) {
  if (next.apiBaseUrl) {
    const answer = await request("/config", undefined, next).catch((error) => {
      const cure = `Check the address, and start that server with --allowed-origins ${location.origin}`;
      throw error instanceof Unreachable ? new Error(`${error.message} ${cure}`) : error;
    });
    const config = await answer.json().catch(() => null);
    if (!config?.executors)
      throw new Error(`What answers at ${next.apiBaseUrl} is not mobiletester. Check the address.`);
  }
  switchBackend(next);
}

export function BackendSettings() {
  const [typed, setTyped] = useState(backend.apiBaseUrl);
  const [token, setToken] = useState(backend.token);
  const apiBaseUrl = typed.trim().replace(/\/+$/, "");
  const save = useAction(() => connect({ apiBaseUrl, token: apiBaseUrl && token.trim() }), true);
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <div className="fields two">
        <TextField
          label="apiBaseUrl"
          hint="Empty for the server that sent this page."
          type="url"
          pattern="https?://.+"
          placeholder={location.origin}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            // One server's token must not go to another.
            if (token === backend.token) setToken("");
          }}
        />
        <TextField
          label="Token"
          hint="If that server has one. It is kept in this browser."
          type="password"
          disabled={!apiBaseUrl}
          value={token}
          onChange={(event) => setToken(event.target.value)}
        />
      </div>
      <Problem error={save.error} />
      <div className="row">
        <Button
          type="submit"
          disabled={apiBaseUrl === backend.apiBaseUrl && token === backend.token}
          busy={save.isPending}
        >
          Connect
        </Button>
      </div>
    </form>
  );
}
