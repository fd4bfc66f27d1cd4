import { Download, Save } from "lucide-react";
import { useAction } from "../api/cache";
import { api, body, download } from "../api/client";
import { titleOf, type WrittenCase } from "../api/types";
import { upsertCachedCase } from "../cases/saving";
import { count } from "../lib/format";
import { go, href } from "../lib/route";
import { Button } from "../ui/Button";
import { toast } from "../ui/Toasts";

/** Saves the written cases with these files. Without files, it saves the smoke suite. */
export function useSaveCases(id: string, files?: string[]) {
  return useAction(async () => {
    const { cases } = await body(api.POST("/explorations/{id}/cases", { params: { path: { id } }, body: { files } }));
    const [only, second] = cases.map(upsertCachedCase);
    if (only && !second)
      toast(`Saved “${titleOf(only)}”`, "done", { label: "Open", act: () => go(`/cases/${only.id}`) });
    else toast(`Saved ${count(cases.length, "case")}`, "done", { label: "Show them", act: () => go("/cases") });
  });
}

export function useArchive(id: string) {
  return useAction(() => download(`/explorations/${id}/archive`, `exploration-${id}.zip`));
}

interface Props {
  explorationId: string;
  written: WrittenCase;
  /** The words of the link to its run. */
  run: string;
}

export function WrittenCaseTools({ explorationId, written: { file, runId }, run }: Props) {
  const save = useSaveCases(explorationId, [file]);
  const yaml = useAction(() =>
    download(`/explorations/${explorationId}/files/${encodeURIComponent(file)}`, file.split("/").at(-1) ?? file),
  );
  return (
    <div className="row">
      <Button icon={Save} busy={save.isPending} onClick={() => save.mutate()}>
        Save as case
      </Button>
      <Button icon={Download} aria-label="Download its YAML" busy={yaml.isPending} onClick={() => yaml.mutate()}>
        YAML
      </Button>
      <a href={href(`/runs/${runId}`)}>{run}</a>
    </div>
  );
}
