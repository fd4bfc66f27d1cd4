import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { moved } from "../lib/lists";
import { Button, IconButton } from "../ui/Button";
import { GrowingText } from "../ui/GrowingText";
import { StatusIcon } from "../ui/Status";
import type { PlannedStep } from "./state";

/** A step that the user can still change. Its key stays with it when it moves, and so does the focus. */
export interface DraftStep {
  key: number;
  text: string;
  status: PlannedStep["status"];
}

interface Props {
  fixed: PlannedStep[];
  /** The steps after the fixed ones, while the plan waits for the user. */
  draft?: DraftStep[];
  onChange: (draft: DraftStep[]) => void;
}

export function PlanSteps({ fixed, draft, onChange }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const wantsFocus = useRef<number>(undefined);
  const steps = draft ?? [];
  const progress = [...fixed, ...steps].map(({ status }) => status !== "pending").lastIndexOf(true);

  useEffect(() => {
    const rows = list.current;
    const row = rows?.children[progress];
    if (rows && row instanceof HTMLElement) rows.scrollTop = row.offsetTop - rows.clientHeight / 2;
  }, [progress]);
  useEffect(() => {
    list.current?.querySelector<HTMLElement>(`[data-key="${wantsFocus.current}"] textarea`)?.focus();
    wantsFocus.current = undefined;
  });

  /** Replaces `count` steps at this place with new ones. */
  function splice(place: number, count: number, texts: string[]) {
    const firstKey = Math.max(-1, ...steps.map(({ key }) => key)) + 1;
    const added = texts.map((text, offset) => ({ key: firstKey + offset, text, status: "pending" as const }));
    const next = steps.toSpliced(place, count, ...added);
    wantsFocus.current = (added.at(-1) ?? next[place] ?? next.at(-1))?.key;
    onChange(next);
  }

  function edit(step: DraftStep, place: number, text: string) {
    if (text.includes("\n")) splice(place, 1, text.split("\n"));
    else onChange(steps.with(place, { ...step, text }));
  }

  function onKeyDown(event: KeyboardEvent, step: DraftStep, place: number) {
    const shift = event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Enter" && !event.nativeEvent.isComposing) {
      if (!event.ctrlKey && !event.metaKey) splice(place + 1, 0, [""]);
    } else if (shift) {
      wantsFocus.current = step.key;
      onChange(moved(steps, place, place + shift));
    } else return;
    event.preventDefault();
  }

  return (
    <>
      <ol ref={list} className="plan-steps" aria-label="Steps of the plan">
        {fixed.map(({ text, status }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: these steps keep their order.
          <li key={`fixed ${place}`} data-status={status}>
            <StatusIcon status={status} />
            <span>{text}</span>
          </li>
        ))}
        {steps.map((step, place) => {
          const name = `step ${fixed.length + place + 1}`;
          const move = (to: number) => onChange(moved(steps, place, to));
          return (
            <li key={step.key} data-key={step.key} data-status={step.status}>
              <StatusIcon status={step.status} />
              <GrowingText
                aria-label={`Planned ${name}`}
                placeholder="Write a step"
                value={step.text}
                onChange={(event) => edit(step, place, event.target.value)}
                onKeyDown={(event) => onKeyDown(event, step, place)}
              />
              <span className="plan-tools">
                <IconButton
                  icon={ArrowUp}
                  label={`Move ${name} up`}
                  disabled={!place}
                  onClick={() => move(place - 1)}
                />
                <IconButton
                  icon={ArrowDown}
                  label={`Move ${name} down`}
                  disabled={place === steps.length - 1}
                  onClick={() => move(place + 1)}
                />
                <IconButton icon={X} label={`Remove ${name}`} onClick={() => splice(place, 1, [])} />
              </span>
            </li>
          );
        })}
      </ol>
      {draft && (
        <Button kind="quiet" icon={Plus} onClick={() => splice(steps.length, 0, [""])}>
          Add a step
        </Button>
      )}
    </>
  );
}
