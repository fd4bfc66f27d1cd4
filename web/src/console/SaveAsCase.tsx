import { api, body } from "../api/client";
import { startEditorRun } from "../cases/editorRun";
import { upsertCachedCase } from "../cases/saving";
import { count } from "../lib/format";
import { go } from "../lib/route";
import { store } from "../lib/stored";
import { FormDialog } from "../ui/Dialog";
import { Checkbox, TextField } from "../ui/Field";
import { toast } from "../ui/Toasts";
import type { ConsolePlan } from "./state";

interface Props {
  passed: number;
  plan: ConsolePlan | null;
  holdsDevice: boolean;
  onClose: () => void;
}

const REPLAY = "The case is replayed once, with no model, to show that it passes.";

async function save(fields: FormData) {
  const named = { name: String(fields.get("name")), goal: String(fields.get("goal")).trim() || null };
  const { warnings, ...saved } = await body(api.POST("/console/case", { body: named }));
  upsertCachedCase(saved);
  store(`warnings:${saved.id}`, warnings.length ? warnings : undefined);
  try {
    if (fields.has("close")) await api.DELETE("/console");
    if (fields.has("close") || fields.has("replay")) await startEditorRun(saved.id, { ...saved, mode: "replay" });
  } catch (error) {
    // The case is saved, so the dialog must not stay open for a second try.
    toast((error as Error).message, "problem");
  }
  go(`/cases/${saved.id}`);
}

export function SaveAsCase({ passed, plan, holdsDevice, onClose }: Props) {
  const goal = plan?.steps.some(({ status }) => status === "passed") ? plan.goal : undefined;
  return (
    <FormDialog title="Save as case" verb="Save" onSubmit={save} onClose={onClose}>
      <p className="muted">
        The case gets the {count(passed, "step")} that passed, with a recording that replays without a model. Where the
        console paused, it also restarts the app.
      </p>
      <TextField label="Name" name="name" required autoFocus defaultValue={goal} />
      <TextField label="Goal" name="goal" placeholder="Optional" defaultValue={goal} />
      {holdsDevice ? (
        <Checkbox label="Close the console" hint={`The device is then free. ${REPLAY}`} name="close" defaultChecked />
      ) : (
        <Checkbox label="Replay it now" hint={REPLAY} name="replay" defaultChecked />
      )}
    </FormDialog>
  );
}
