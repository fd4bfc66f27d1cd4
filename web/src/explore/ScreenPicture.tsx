import { useState } from "react";
import type { ExplorationFinding, MapScreen } from "../api/types";
import { MarkedScreen } from "../run/accessibility/MarkedScreen";
import { Viewer } from "../ui/Viewer";
import { screenPath } from "./explorations";

interface Props {
  explorationId: string;
  screen: MapScreen;
  findings: readonly ExplorationFinding[];
}

/** A screen with the boxes of its findings, numbered in their order. A click enlarges it. */
export function ScreenPicture({ explorationId, screen, findings }: Props) {
  const [isEnlarged, setEnlarged] = useState(false);
  if (!screen.hasPicture) return null;
  const marked = {
    path: screenPath(explorationId, screen),
    findings: findings.map(({ box }, place) => ({ id: `${place}`, boxes: box ? [box] : [] })),
  };
  return (
    <>
      <button
        type="button"
        className="screen-picture"
        aria-label={`Enlarge: ${screen.name}`}
        onClick={() => setEnlarged(true)}
      >
        <MarkedScreen alt="" {...marked} />
      </button>
      {isEnlarged && (
        <Viewer title={screen.name} onClose={() => setEnlarged(false)}>
          <MarkedScreen alt={screen.name} {...marked} />
        </Viewer>
      )}
    </>
  );
}
