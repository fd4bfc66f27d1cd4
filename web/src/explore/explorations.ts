import type { Exploration, ExplorationFinding, MapScreen } from "../api/types";
import { go, goToSection, setParams } from "../lib/route";

export const KIND_NAMES: Record<ExplorationFinding["kind"], string> = {
  crash: "Crash",
  anr: "Not responding",
  error_screen: "Error screen",
  dead_control: "Dead control",
  accessibility: "Accessibility",
};

export function isWalking({ phase }: Exploration): boolean {
  return phase === "starting" || phase === "walking";
}

/** Whether the team's cases were run, and none of them reached this screen. */
export function isUnreached({ reachedBy }: MapScreen): boolean {
  return reachedBy?.length === 0;
}

export function screenOf({ screens }: Exploration, id: number): MapScreen | undefined {
  return screens.find((screen) => screen.id === id);
}

export function findingsOn({ findings }: Exploration, { id }: MapScreen): ExplorationFinding[] {
  return findings.filter(({ screen }) => screen === id);
}

export function screenPath(explorationId: string, { id }: MapScreen): string {
  return `/explorations/${explorationId}/files/screens/${id}.jpg`;
}

export function showOnMap(screen: number) {
  setParams({ screen });
  goToSection("map");
}

/** Opens the form with this exploration's app and device. */
export function exploreAgain({ packageName, device }: Exploration, seed?: number) {
  go("/explore", { new: 1, app: packageName, device, seed: seed?.toString() });
}

export function findingId({ findings }: Exploration, finding: ExplorationFinding): string {
  return `finding-${findings.indexOf(finding) + 1}`;
}
