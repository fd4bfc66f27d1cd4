import { RotateCw, SkipForward, Square } from "lucide-react";
import { useState } from "react";
import { useAction } from "../api/cache";
import { api } from "../api/client";
import type { Exploration } from "../api/types";
import { copy } from "../lib/clipboard";
import { go } from "../lib/route";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Menu } from "../ui/Menu";
import { exploreAgain } from "./explorations";
import { useArchive } from "./WrittenCaseTools";

interface Props {
  exploration: Exploration;
}

export function RunningActions({ exploration: { id, phase } }: Props) {
  const params = { path: { id } };
  const stop = useAction(() => api.POST("/explorations/{id}/stop", { params }));
  const finish = useAction(() => api.POST("/explorations/{id}/finish-walk", { params }));
  return (
    <>
      {phase === "walking" && (
        <Button
          icon={SkipForward}
          title="Go on to reproduce the findings and write the smoke suite"
          busy={finish.isPending || finish.isSuccess}
          onClick={() => finish.mutate()}
        >
          End the walk
        </Button>
      )}
      <Button
        kind="danger"
        icon={Square}
        title="End it now. It keeps the map, and what is already confirmed"
        busy={stop.isPending}
        onClick={() => stop.mutate()}
      >
        Stop
      </Button>
    </>
  );
}

export function EndedActions({ exploration }: Props) {
  const { id, seed } = exploration;
  const [deleting, setDeleting] = useState(false);
  const archive = useArchive(id);
  const remove = () => api.DELETE("/explorations/{id}", { params: { path: { id } } }).then(() => go("/explore"));
  return (
    <>
      <Button icon={RotateCw} onClick={() => exploreAgain(exploration)}>
        Explore again
      </Button>
      <Menu
        label="More"
        items={{
          "Copy link": () => copy(location.href, "Link"),
          "Download its files": () => archive.mutate(),
          "Explore with the same seed…": () => exploreAgain(exploration, seed),
          "Delete…": () => setDeleting(true),
        }}
      />
      {deleting && (
        <FormDialog
          title="Delete this exploration?"
          verb="Delete"
          danger
          onSubmit={remove}
          onClose={() => setDeleting(false)}
        >
          <p className="muted">Its map, findings and files go with it. Its runs and the cases that you saved stay.</p>
        </FormDialog>
      )}
    </>
  );
}
