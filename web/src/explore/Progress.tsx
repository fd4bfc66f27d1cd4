import { useEffect, useState } from "react";
import type { Exploration } from "../api/types";
import { clockTime } from "../lib/format";
import { StatusIcon } from "../ui/Status";

const PHASES: Record<Exploration["phase"], string> = {
  starting: "Starting the app",
  walking: "Walking through the app",
  reproducing: "Reproducing findings",
  writing: "Writing the smoke suite",
  covering: "Running your cases",
  ended: "Ending",
};

function useSecondsSince(time: string): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, (now - Date.parse(time)) / 1000);
}

/** Its height never changes, so that the map below it stays in place. */
export function Progress({ exploration }: { exploration: Exploration }) {
  const { phase, doing, minutes, startedAt } = exploration;
  const seconds = useSecondsSince(startedAt);
  const limit = phase === "walking" && seconds < minutes * 60 ? minutes * 60 : undefined;
  return (
    <section className="progress" aria-label="Progress" data-tone="running">
      <StatusIcon status="running" />
      <strong role="status">{PHASES[phase]}</strong>
      <small>
        {clockTime(seconds)}
        {limit && ` of ${clockTime(limit)}`}
      </small>
      <span className="clip muted">{doing}</span>
      {limit && <progress aria-label="Time for the walk" max={limit} value={seconds} />}
    </section>
  );
}
