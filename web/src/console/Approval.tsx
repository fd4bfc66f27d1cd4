import { useState } from "react";
import { useAction } from "../api/cache";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button } from "../ui/Button";

export function Approval({ approval }: { approval: Schemas["Approval"] }) {
  const [hint, setHint] = useState("");
  const decide = useAction((approve: boolean) =>
    api.POST("/console/approval", { body: { id: approval.id, approve, hint } }),
  );
  return (
    <form
      className="approval stack"
      aria-label="Approval"
      onSubmit={(event) => {
        event.preventDefault();
        decide.mutate(false);
      }}
    >
      <div role="alert">
        <strong>The agent asks before it acts</strong>
        <p>If you approve, it will have {approval.actions.join(", then ")}.</p>
      </div>
      <div className="row">
        <Button kind="primary" busy={decide.isPending} onClick={() => decide.mutate(true)}>
          Approve
        </Button>
        <input
          aria-label="Hint"
          placeholder="Or say what to do instead"
          value={hint}
          onChange={(event) => setHint(event.target.value)}
        />
        <Button type="submit" busy={decide.isPending}>
          Refuse
        </Button>
      </div>
    </form>
  );
}
