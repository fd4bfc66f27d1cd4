import type { ReactNode } from "react";
import type { Exploration, MapScreen } from "../api/types";
import { count } from "../lib/format";
import { distinct } from "../lib/lists";
import { goToSection, setParams } from "../lib/route";
import { findingId, findingsOn, isUnreached, screenOf, showOnMap } from "./explorations";
import { UnreachedMark } from "./map/ScreenNode";
import { ScreenPicture } from "./ScreenPicture";
import { StepList } from "./StepList";

interface Props {
  exploration: Exploration;
  screen: MapScreen;
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h4>{title}</h4>
      {children}
    </div>
  );
}

function Texts({ texts }: { texts: readonly string[] }) {
  return (
    <ul>
      {distinct(texts).map((text) => (
        <li key={text}>{text}</li>
      ))}
    </ul>
  );
}

function ScreenFindings({ exploration, screen }: Props) {
  const findings = findingsOn(exploration, screen);
  const open = (id: string) => {
    setParams({ finding: id });
    goToSection(id);
  };
  return (
    findings.length > 0 && (
      <Part title="Findings">
        <ol>
          {findings.map((finding, place) => (
            <li key={findingId(exploration, finding)} className="numbered">
              <span className="mark-number">{place + 1}</span>
              <button type="button" className="link" onClick={() => open(findingId(exploration, finding))}>
                {finding.title}
              </button>
            </li>
          ))}
        </ol>
      </Part>
    )
  );
}

function Exits({ exploration, screen }: Props) {
  const edges = exploration.edges.filter(({ source, target }) => source === screen.id && target !== source);
  return (
    edges.length > 0 && (
      <Part title="Leads to">
        <ul>
          {edges.map(({ target, step }) => (
            <li key={`${target} ${step}`}>
              <button type="button" className="link" onClick={() => showOnMap(target)}>
                {screenOf(exploration, target)?.name}
              </button>
              <small>{step}</small>
            </li>
          ))}
        </ul>
      </Part>
    )
  );
}

export function ScreenDetails({ exploration, screen }: Props) {
  const { name, path, controls, tried, avoided, reachedBy } = screen;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <section className="panel screen-details" aria-label="Screen" tabIndex={0}>
      <div>
        <h3>{name}</h3>
        <small>{`Tried ${tried} of ${count(controls, "control")}`}</small>
      </div>
      <ScreenPicture explorationId={exploration.id} screen={screen} findings={findingsOn(exploration, screen)} />
      <ScreenFindings exploration={exploration} screen={screen} />
      <Part title="Steps that reach it">
        {path.length ? (
          <StepList steps={path} />
        ) : (
          <p className="muted">
            {screen === exploration.screens[0] ? "The walk starts here." : "No way from the start is known."}
          </p>
        )}
      </Part>
      {reachedBy && (
        <Part title="Your cases that reach it">
          {isUnreached(screen) ? (
            <p className="line">
              <UnreachedMark /> None
            </p>
          ) : (
            <Texts texts={reachedBy} />
          )}
        </Part>
      )}
      {avoided.length > 0 && (
        <Part title="Not touched">
          <Texts texts={avoided} />
        </Part>
      )}
      <Exits exploration={exploration} screen={screen} />
    </section>
  );
}
