import type { Exploration } from "../api/types";
import { count } from "../lib/format";
import { setParams, useRoute } from "../lib/route";
import { isUnreached, isWalking, screenOf } from "./explorations";
import { AppMap } from "./map/AppMap";
import { ScreenDetails } from "./ScreenDetails";

export function MapSection({ exploration }: { exploration: Exploration }) {
  const { screens } = exploration;
  const selected = screenOf(exploration, Number(useRoute().params.get("screen")));
  const shown = selected ?? screens.at(isWalking(exploration) ? -1 : 0);
  const unreached = screens.filter(isUnreached);
  const nextUnreached = unreached.find(({ id }) => id > (selected?.id ?? 0)) ?? unreached[0];
  return (
    <section id="map" className="stack" aria-label="Map" tabIndex={-1}>
      <div className="section-head">
        <h2>Map</h2>
        <small>
          {count(screens.length, "screen")}
          {nextUnreached && `, of which your cases never reach ${unreached.length}`}
        </small>
        {nextUnreached && (
          <button type="button" className="link" onClick={() => setParams({ screen: nextUnreached.id })}>
            Next unreached screen
          </button>
        )}
      </div>
      {shown ? (
        <div className="beside-screen">
          <AppMap exploration={exploration} selected={selected?.id} onSelect={(screen) => setParams({ screen })} />
          <ScreenDetails key={shown.id} exploration={exploration} screen={shown} />
        </div>
      ) : (
        <p className="panel nothing">Screens appear here as they are found.</p>
      )}
    </section>
  );
}
