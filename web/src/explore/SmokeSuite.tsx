import { ChevronRight, Download, Save } from "lucide-react";
import { useState } from "react";
import type { Exploration, WrittenCase } from "../api/types";
import { count } from "../lib/format";
import { Button } from "../ui/Button";
import { StatusIcon } from "../ui/Status";
import { StepList } from "./StepList";
import { useArchive, useSaveCases, WrittenCaseTools } from "./WrittenCaseTools";

function SmokeCase({ explorationId, written }: { explorationId: string; written: WrittenCase }) {
  const [open, setOpen] = useState(false);
  return (
    <li className="rule">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <StatusIcon status="passed" />
        <span className="text">{written.name}</span>
        <small>{count(written.steps.length, "step")}</small>
        <ChevronRight className="chevron" />
      </button>
      {open && (
        <div className="screen-findings">
          <div className="stack">
            <StepList steps={written.steps} />
            <WrittenCaseTools explorationId={explorationId} written={written} run="See its replay" />
          </div>
        </div>
      )}
    </li>
  );
}

export function SmokeSuite({ exploration: { id, suite, screens, status } }: { exploration: Exploration }) {
  const save = useSaveCases(id);
  const archive = useArchive(id);
  const checked = new Set(suite.flatMap((written) => written.screens)).size;
  return (
    <section id="smoke-suite" className="stack written" aria-label="Smoke suite" tabIndex={-1}>
      <div className="section-head">
        <h2>Smoke suite</h2>
        {suite.length > 0 && (
          <small>{`It checks ${checked} of ${count(screens.length, "screen")}. Each case passed a replay with no model.`}</small>
        )}
        {suite.length > 0 && status !== "running" && (
          <div className="row end">
            <Button
              icon={Download}
              title="A zip of its cases, their recordings and the screens' pictures"
              busy={archive.isPending}
              onClick={() => archive.mutate()}
            >
              Download
            </Button>
            <Button icon={Save} kind="primary" busy={save.isPending} onClick={() => save.mutate()}>
              Save as cases
            </Button>
          </div>
        )}
      </div>
      {suite.length ? (
        <ul className="panel">
          {suite.map((written) => (
            <SmokeCase key={written.file} explorationId={id} written={written} />
          ))}
        </ul>
      ) : (
        <p className="panel nothing">
          {status === "running" ? "Cases appear here after the walk, once they pass a replay." : "It wrote no case."}
        </p>
      )}
    </section>
  );
}
