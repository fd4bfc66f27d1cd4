import { Plus } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Step } from "../api/types";
import { moved } from "../lib/lists";
import { Button } from "../ui/Button";
import { type DraftStep, newStep, pastedSteps } from "./draft";
import { StepRow } from "./StepRow";

interface Props {
  steps: DraftStep[];
  results: Map<string, Step>;
  onChange: (steps: DraftStep[]) => void;
  onVisit: (result: Step | undefined) => void;
}

export function StepsEditor({ steps, results, onChange, onVisit }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const [drag, setDrag] = useState<{ from: number; to: number }>();

  function focus(place: number, caret = Number.MAX_SAFE_INTEGER) {
    const area = list.current?.querySelectorAll("textarea")[place];
    const at = Math.min(caret, area?.value.length ?? 0);
    area?.focus();
    area?.setSelectionRange(at, at);
  }

  function commit(next: DraftStep[], place: number, caret?: number) {
    flushSync(() => onChange(next.length ? next : [newStep()]));
    focus(Math.max(0, Math.min(place, next.length - 1)), caret);
  }

  const move = (from: number, to: number) => commit(moved(steps, from, to), to);
  const remove = (place: number) => commit(steps.toSpliced(place, 1), place - 1);

  function onKey(event: KeyboardEvent<HTMLTextAreaElement>, step: DraftStep, place: number) {
    const { selectionStart: start, selectionEnd: end, value } = event.currentTarget;
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (by && event.altKey) move(place, place + by);
    else if (by && start === (by < 0 ? 0 : value.length)) focus(place + by, by < 0 ? 0 : undefined);
    else if (event.key === "Backspace" && !value) remove(place);
    else if (event.key === "Enter") {
      const halves = [{ ...step, text: value.slice(0, start) }, newStep(value.slice(end))];
      commit(steps.toSpliced(place, 1, ...halves), place + 1, 0);
    } else return;
    event.preventDefault();
  }

  function onPaste(event: ClipboardEvent<HTMLTextAreaElement>, place: number) {
    const { selectionStart, selectionEnd, value } = event.currentTarget;
    const text = event.clipboardData.getData("text/plain");
    if (!/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    const keeps = (value.slice(0, selectionStart) + value.slice(selectionEnd)).trim() !== "";
    const at = keeps ? place + 1 : place;
    const pasted = pastedSteps(text, at + 1);
    commit(steps.toSpliced(at, keeps ? 0 : 1, ...pasted), at + pasted.length - 1);
  }

  return (
    <section className="panel" aria-label="Steps">
      <ol ref={list}>
        {steps.map((step, place) => (
          <StepRow
            key={step.key}
            number={place + 1}
            last={place === steps.length - 1}
            result={results.get(step.key)}
            data-drop={drag?.to === place && drag.from !== place ? (drag.from < place ? "after" : "before") : undefined}
            onDragOver={(event) => {
              if (!drag) return;
              event.preventDefault();
              if (drag.to !== place) setDrag({ ...drag, to: place });
            }}
            onDrop={(event) => {
              if (!drag) return;
              event.preventDefault();
              move(drag.from, place);
            }}
            grip={{ onDragStart: () => setDrag({ from: place, to: place }), onDragEnd: () => setDrag(undefined) }}
            text={{
              value: step.text,
              placeholder: place ? "Next step" : "Write a step, or paste many lines",
              onChange: (event) => onChange(steps.with(place, { ...step, text: event.target.value })),
              onKeyDown: (event) => onKey(event, step, place),
              onPaste: (event) => onPaste(event, place),
              onFocus: () => onVisit(results.get(step.key)),
            }}
            onMove={(by) => move(place, place + by)}
            onRemove={() => remove(place)}
          />
        ))}
      </ol>
      <footer className="panel-foot">
        <Button icon={Plus} kind="quiet" onClick={() => commit([...steps, newStep()], steps.length)}>
          Add step
        </Button>
        <small className="wide-only">
          <kbd>Enter</kbd> next step <kbd>Alt ↑↓</kbd> move <kbd>Ctrl Enter</kbd> run
        </small>
      </footer>
    </section>
  );
}
