import { useState } from "react";
import { useAction } from "../api/cache";
import { download } from "../api/client";
import { type SavedCase, titleOf } from "../api/types";
import { go } from "../lib/route";
import { Menu } from "../ui/Menu";
import { DeleteCases } from "./DeleteCases";
import { saveCase } from "./saving";

export function CaseMenu({ saved }: { saved: SavedCase }) {
  const [deleting, setDeleting] = useState(false);
  const title = titleOf(saved);
  const copy = useAction(async () => go(`/cases/${(await saveCase({ ...saved, name: `${title} (copy)` })).id}`));
  const file = useAction(() => download(`/cases/export?id=${saved.id}`, `${title}.yaml`));
  return (
    <>
      <Menu
        label="More"
        items={{
          "Show its runs": () => go("/history", { title, app: saved.packageName }),
          Duplicate: () => copy.mutate(),
          "Export as YAML": () => file.mutate(),
          "Delete…": () => setDeleting(true),
        }}
      />
      {deleting && <DeleteCases cases={[saved]} onClose={() => setDeleting(false)} />}
    </>
  );
}
