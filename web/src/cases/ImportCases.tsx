import { count } from "../lib/format";
import { FormDialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { toast } from "../ui/Toasts";
import { useApps } from "./apps";
import { importCases } from "./saving";

export function ImportCases({ onLeftOut, onClose }: { onLeftOut: (lines: string[]) => void; onClose: () => void }) {
  async function submit(fields: FormData) {
    const { cases, leftOut } = await importCases(fields.get("file") as File, String(fields.get("package")).trim());
    toast(`Imported ${count(cases.length, "case")}`);
    onLeftOut(leftOut);
  }
  return (
    <FormDialog title="Import cases" verb="Import" onSubmit={submit} onClose={onClose}>
      <TextField
        label="File"
        name="file"
        type="file"
        required
        accept=".yaml,.yml,.json,.feature,.csv,.tsv,.txt,.xlsx"
        hint="YAML, JSON, Gherkin, or a CSV or XLSX export of a test-management tool."
      />
      <TextField
        label="Package"
        name="package"
        placeholder="com.example.myapp"
        suggestions={useApps()}
        hint="The app, for a file that names none."
      />
    </FormDialog>
  );
}
