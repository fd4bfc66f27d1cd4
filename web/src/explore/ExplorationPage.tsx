import { Info } from "lucide-react";
import { ApiError } from "../api/client";
import { useExploration } from "../api/queries";
import type { Exploration } from "../api/types";
import { cost, duration, moment, platformName } from "../lib/format";
import { goToSection } from "../lib/route";
import { ErrorCard } from "../run/ErrorCard";
import { withCode } from "../ui/Card";
import { Figures, Page, QueryFallback } from "../ui/Page";
import { StatusBadge } from "../ui/Status";
import { EndedActions, RunningActions } from "./ExplorationActions";
import { exploreAgain, isUnreached } from "./explorations";
import { FindingList } from "./FindingList";
import { MapSection } from "./MapSection";
import { Progress } from "./Progress";
import { SmokeSuite } from "./SmokeSuite";

const PARENT = ["Explore", "/explore"] as const;

export function ExplorationPage({ id }: { id: string }) {
  const { data, error } = useExploration(id);
  if (data && !(error instanceof ApiError && error.status === 404)) return <ExplorationView exploration={data} />;
  return (
    <Page title="Exploration" parent={PARENT}>
      <QueryFallback error={error} />
    </Page>
  );
}

function countIn(section: string, { length }: readonly unknown[]) {
  return (
    length && (
      <button type="button" className="link" onClick={() => goToSection(section)}>
        {length}
        <span className="unseen">{`: go to the ${section.replace("-", " ")}`}</span>
      </button>
    )
  );
}

function figures({ screens, findings, suite, notes, actions, usage, startedAt, endedAt }: Exploration) {
  const reached = screens.filter((screen) => !isUnreached(screen));
  return {
    Screens: screens.length,
    Findings: countIn("findings", findings),
    "Smoke cases": countIn("smoke-suite", suite),
    ...(screens.some(({ reachedBy }) => reachedBy) && { "Your cases reach": `${reached.length} of ${screens.length}` }),
    Notes: countIn("notes", notes),
    Actions: actions.toLocaleString(),
    ...(endedAt && { Duration: duration((Date.parse(endedAt) - Date.parse(startedAt)) / 1000) }),
    "Model calls": usage.modelCalls ? `${usage.modelCalls} · ${cost(usage.costUsd)}` : "None",
  };
}

function Notes({ notes }: { notes: string[] }) {
  return (
    <section id="notes" className="stack" aria-label="Notes" tabIndex={-1}>
      <div className="section-head">
        <h2>Notes</h2>
      </div>
      <ul className="panel notes">
        {[...new Set(notes)].map((note) => (
          <li key={note}>
            <Info />
            <span>{withCode(note)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function ExplorationView({ exploration }: { exploration: Exploration }) {
  const { packageName, device, platform, startedAt, seed, status, error, screens, notes } = exploration;
  const running = status === "running";
  const Actions = running ? RunningActions : EndedActions;
  const about = [device, platform && platformName(platform), moment(startedAt), `seed\u00a0${seed}`];
  return (
    <Page
      title={packageName}
      parent={PARENT}
      badges={<StatusBadge status={status} />}
      actions={<Actions exploration={exploration} />}
    >
      <p className="muted">{about.filter(Boolean).join(" · ")}</p>
      <Figures items={figures(exploration)} />
      {running && <Progress exploration={exploration} />}
      {error && (
        <ErrorCard
          error={error}
          packageName={packageName}
          device={device}
          retry={async () => exploreAgain(exploration)}
        />
      )}
      {(running || screens.length > 0) && (
        <>
          <MapSection exploration={exploration} />
          <FindingList exploration={exploration} />
          <SmokeSuite exploration={exploration} />
        </>
      )}
      {notes.length > 0 && <Notes notes={notes} />}
    </Page>
  );
}
