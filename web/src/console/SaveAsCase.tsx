import { api, body } from "../api/client";
import { listCase } from "../cases/saving";
import { count } from "../lib/format";
import { go } from "../lib/route";
import { FormDialog } from "../ui/Dialog";
import { Check, TextField } from "../ui/Field";

interface Props {
  passed: number;
  holdsDevice: boolean;
  onClose: () => void;
}

async function save(fields: FormData) {
  const named = { name: String(fields.get("name")), goal: String(fields.get("goal")).trim() || null };
  const saved = listCase(await body(api.POST("/console/case", { body: named })));
  if (fields.has("close")) await api.DELETE("/console");
  go(`/cases/${saved.id}`);
}

export function SaveAsCase({ passed, holdsDevice, onClose }: Props) {
  return (
    <FormDialog title="Save as case" verb="Save" onSubmit={save} onClose={onClose}>
      <p className="muted">
        The case gets the {count(passed, "step")} that passed, with a recording that replays without a model.
      </p>
      <TextField label="Name" name="name" required autoFocus />
      <TextField label="Goal" name="goal" placeholder="Optional" />
      {holdsDevice && (
        <Check label="Close the console" hint="The device is then free to run the case." name="close" defaultChecked />
      )}
    </FormDialog>
  );
}
