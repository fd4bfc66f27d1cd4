import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleSlash,
  CircleStop,
  CircleX,
  Clock,
  Flag,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import type { Exploration, RunStatus, Step } from "../api/types";

export type Status = RunStatus | Step["status"] | Exploration["status"];

const ICON_AND_NAME: Record<Status, [LucideIcon, string]> = {
  pending: [Circle, "Pending"],
  queued: [Clock, "Queued"],
  running: [LoaderCircle, "Running"],
  passed: [CircleCheck, "Passed"],
  failed: [CircleX, "Failed"],
  error: [TriangleAlert, "Error"],
  skipped: [CircleMinus, "Skipped"],
  not_met: [CircleDashed, "Condition not met"],
  ignored: [CircleSlash, "Ignored"],
  stopped: [CircleStop, "Stopped"],
  finished: [Flag, "Finished"],
};

export function statusName(status: Status): string {
  return ICON_AND_NAME[status][1];
}

export function StatusIcon({ status }: { status: Status }) {
  const [Icon, name] = ICON_AND_NAME[status];
  return (
    <span className="status-icon" data-tone={status} role="img" aria-label={name}>
      <Icon className={status === "running" ? "spinning" : undefined} />
    </span>
  );
}

export function StatusBadge({ status }: { status: Status }) {
  const [Icon, name] = ICON_AND_NAME[status];
  return (
    <span className="badge" data-tone={status}>
      <Icon className={status === "running" ? "spinning" : undefined} />
      {name}
    </span>
  );
}

/** A case's last runs, oldest first. Height tells them apart as well as colour. */
export function RecentRuns({ statuses }: { statuses: readonly RunStatus[] }) {
  const label = `Last runs: ${statuses.join(", ")}`;
  return (
    <span className="recent" role="img" aria-label={label} title={label}>
      {statuses.map((status, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a mark has no identity but its position.
        <i key={place} data-tone={status} />
      ))}
    </span>
  );
}
