import { ChevronRight } from "lucide-react";
import type { Exploration, ExplorationFinding } from "../api/types";
import { setParams, useRoute } from "../lib/route";
import { findingId, KIND_NAMES, screenOf, showOnMap } from "./explorations";
import { ScreenPicture } from "./ScreenPicture";
import { StepList } from "./StepList";
import { WrittenCaseTools } from "./WrittenCaseTools";

const WORST_FIRST = Object.keys(KIND_NAMES);

function Finding({ exploration, finding }: { exploration: Exploration; finding: ExplorationFinding }) {
  const id = findingId(exploration, finding);
  const open = useRoute().params.get("finding") === id;
  const screen = screenOf(exploration, finding.screen);
  return (
    <li className="rule">
      <button type="button" id={id} aria-expanded={open} onClick={() => setParams({ finding: open ? null : id })}>
        <span className="chip" data-tone={finding.kind === "accessibility" ? "error" : "failed"}>
          {KIND_NAMES[finding.kind]}
        </span>
        <span className="text">{finding.title}</span>
        <small className="wide-only">{screen?.name}</small>
        <ChevronRight className="chevron" />
      </button>
      {open && (
        <div className="screen-findings">
          {screen && <ScreenPicture explorationId={exploration.id} screen={screen} findings={[finding]} />}
          <div className="stack">
            {finding.detail &&
              (finding.detail.includes("\n") ? <Log text={finding.detail} /> : <p>{finding.detail}</p>)}
            <div>
              <h3>To reproduce it</h3>
              <StepList steps={finding.case.steps} lastFails />
            </div>
            <WrittenCaseTools
              explorationId={exploration.id}
              written={finding.case}
              run="See the run that reproduced it"
            />
            <button type="button" className="link" onClick={() => showOnMap(finding.screen)}>
              Show its screen on the map
            </button>
          </div>
        </div>
      )}
    </li>
  );
}

function Log({ text }: { text: string }) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
  return <pre tabIndex={0}>{text}</pre>;
}

const NONE: Record<Exploration["status"], string> = {
  running: "Findings appear here after the walk, once they are reproduced.",
  finished: "No problem was found that could be reproduced.",
  stopped: "No finding was confirmed before it was stopped.",
  error: "No finding was confirmed before it ended.",
};

export function FindingList({ exploration }: { exploration: Exploration }) {
  const findings = exploration.findings.toSorted((a, b) => WORST_FIRST.indexOf(a.kind) - WORST_FIRST.indexOf(b.kind));
  return (
    <section id="findings" className="stack written" aria-label="Findings" tabIndex={-1}>
      <div className="section-head">
        <h2>Findings</h2>
        {findings.length > 0 && <small>A case reproduced each one from a clean start.</small>}
      </div>
      {findings.length ? (
        <ul className="panel">
          {findings.map((finding) => (
            <Finding key={findingId(exploration, finding)} exploration={exploration} finding={finding} />
          ))}
        </ul>
      ) : (
        <p className="panel nothing">{NONE[exploration.status]}</p>
      )}
    </section>
  );
}
