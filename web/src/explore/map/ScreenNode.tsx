import { Bug, EyeOff } from "lucide-react";
import type { ComponentProps } from "react";
import type { MapScreen } from "../../api/types";
import { count } from "../../lib/format";
import { Picture } from "../../ui/Picture";
import { isUnreached, screenPath } from "../explorations";

interface Props extends ComponentProps<"button"> {
  explorationId: string;
  screen: MapScreen;
  findings: number;
}

export function FindingsMark({ findings }: { findings?: number }) {
  return (
    <span className="map-mark" data-kind="findings" data-count={findings}>
      <Bug />
    </span>
  );
}

export function UnreachedMark() {
  return (
    <span className="map-mark" data-kind="unreached">
      <EyeOff />
    </span>
  );
}

export function ScreenNode({ explorationId, screen, findings, ...button }: Props) {
  const words = [screen.name, findings > 0 && count(findings, "finding"), isUnreached(screen) && "no case reaches it"];
  const label = words.filter(Boolean).join(", ");
  return (
    <button
      type="button"
      className="map-screen"
      aria-label={label}
      title={label}
      data-screen={screen.id}
      data-unreached={isUnreached(screen) || undefined}
      {...button}
    >
      {screen.hasPicture ? (
        <Picture className="map-picture" path={screenPath(explorationId, screen)} alt="" />
      ) : (
        <span className="map-picture" />
      )}
      <span className="map-name">{screen.name}</span>
      <span className="map-marks">
        {findings > 0 && <FindingsMark findings={findings} />}
        {isUnreached(screen) && <UnreachedMark />}
      </span>
    </button>
  );
}
