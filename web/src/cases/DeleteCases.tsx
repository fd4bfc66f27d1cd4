import { api } from "../api/client";
import { type SavedCase, titleOf } from "../api/types";
import { count } from "../lib/format";
import { go } from "../lib/route";
import { store } from "../lib/stored";
import { FormDialog } from "../ui/Dialog";

export function DeleteCases({ cases, onClose }: { cases: SavedCase[]; onClose: () => void }) {
  const [first] = cases;
  async function remove() {
    for (const { id } of cases) {
      await api.DELETE("/cases/{id}", { params: { path: { id } } });
      store(`draft:${id}`, undefined);
      store(`trial:${id}`, undefined);
    }
    go("/cases");
  }
  const what = first && cases.length === 1 ? `“${titleOf(first)}”` : count(cases.length, "case");
  return (
    <FormDialog title={`Delete ${what}?`} verb="Delete" danger onSubmit={remove} onClose={onClose}>
      <p className="muted">This cannot be undone. Past runs stay in the history.</p>
    </FormDialog>
  );
}
