import { useQuery } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { useState } from "react";
import { useAction } from "../api/cache";
import { api, body } from "../api/client";
import { SAMPLE_APP, useApps } from "../cases/apps";
import { deviceChoices } from "../devices/choices";
import { readStored, store, useStored } from "../lib/stored";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Checkbox, SelectField, TextField } from "../ui/Field";
import type { ConsoleState } from "./state";

export function OpenConsoleForm({ state }: { state: ConsoleState }) {
  const apps = useApps();
  const devices =
    useQuery({ queryKey: ["console devices"], queryFn: () => body(api.GET("/console/devices")) }).data?.devices ?? [];
  const [typed, setTyped] = useState<string>();
  const [device, setDevice] = useState("");
  const [reset = true, setReset] = useStored<boolean>("consoleReset");
  const sample = devices.some(({ simulated }) => simulated) ? SAMPLE_APP : undefined;
  const app = typed ?? state.packageName ?? readStored<string>("lastApp") ?? sample ?? apps[0] ?? "";
  const open = useAction(async () => {
    await api.POST("/console", { body: { packageName: app.trim(), device: device || null, reset } });
    store("lastApp", app.trim());
  }, true);
  const cancel = useAction(() => api.DELETE("/console").then(open.reset));
  const opening = open.isPending || state.phase === "opening";
  return (
    <form
      className="panel opening stack"
      onSubmit={(event) => {
        event.preventDefault();
        open.mutate();
      }}
    >
      <div>
        <h2>Write a test by talking to the phone</h2>
        <p className="muted">
          Type a step and watch it happen, or click on the screen and have the step written for you. Then save the
          conversation as a case.
          {state.steps.length > 0 &&
            " Opening replaces the conversation below. Steps that were not saved are kept among the deleted cases."}
        </p>
      </div>
      <div className="fields two">
        <TextField
          label="App"
          required
          spellCheck={false}
          placeholder={SAMPLE_APP}
          suggestions={apps}
          value={app}
          // Fix the value on focus, so that a default that loads late cannot replace it during typing.
          onFocus={() => setTyped(app)}
          onChange={(event) => setTyped(event.target.value)}
        />
        <SelectField label="Device" value={device} choices={deviceChoices(devices)} onChange={setDevice} />
      </div>
      <Checkbox
        label="Clear the app's data first"
        hint="A case that you save then does so too, and passes from a clean start."
        checked={reset}
        onChange={(event) => setReset(event.target.checked)}
      />
      {open.error && (
        <Card icon={Unplug} title="The console did not open">
          {open.error.message}
        </Card>
      )}
      <div className="row">
        <Button type="submit" kind="primary" busy={opening}>
          {opening ? "Opening…" : "Open console"}
        </Button>
        {opening && <Button onClick={() => cancel.mutate()}>Cancel</Button>}
      </div>
    </form>
  );
}
