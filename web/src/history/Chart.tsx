import { type PointerEvent, useState } from "react";
import type { Schemas } from "../api/types";
import { day } from "../lib/format";
import type { Measure } from "./measures";

interface Props {
  measure: Measure;
  total: Schemas["CaseFigures"];
  /** Every day of the period, oldest first. */
  dates: string[];
}

const HEIGHT = 24;

/** A figure for the period, beside a bar for each day. Pointing at a bar shows that day's figure. */
export function Chart({ measure, total, dates }: Props) {
  const [pointed, point] = useState<number>();
  const byDate = new Map(total.days.map((each) => [each.day, measure.of(each)]));
  const values = dates.map((date) => byDate.get(date) ?? null);
  const top = measure.top ?? (Math.max(...values.map((value) => value ?? 0)) || 1);
  const level = (value: number) => HEIGHT - (value && Math.max(1, (value / top) * HEIGHT));
  const barsFrom = (y: number) =>
    values.map((value, x) => (value === null ? "" : `M${x + 0.15} ${y}V${level(value)}h.7V${y}z`)).join("");
  const onMove = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    point(Math.floor(((clientX - left) / width) * dates.length));
  };
  const date = pointed === undefined ? undefined : dates[pointed];
  const value = date ? (byDate.get(date) ?? null) : measure.of(total);
  return (
    <div className="chart" data-tone={measure.tone}>
      <span>
        {value === null ? "–" : measure.format(value)}
        {date && <small>{day(date)}</small>}
      </span>
      <svg
        viewBox={`0 0 ${dates.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${measure.name} by day`}
        onPointerMove={onMove}
        onPointerLeave={() => point(undefined)}
      >
        {measure.showsRest && <path className="rest" d={barsFrom(0)} />}
        <path d={barsFrom(HEIGHT)} />
      </svg>
    </div>
  );
}
