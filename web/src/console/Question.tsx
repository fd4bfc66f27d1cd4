import { MessageCircleQuestion } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useAction } from "../api/cache";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button } from "../ui/Button";

type Question = Schemas["PendingQuestion"];

/** What the card and the marks on the screen share. Candidates are numbered from 1. */
export interface Choosing {
  question: Question;
  choose: (choice: number | null) => void;
  /** The candidate that the pointer or the focus is on. */
  active: number | undefined;
  setActive: (choice: number | undefined) => void;
}

export function useChoosing(question: Question | null | undefined): Choosing | undefined {
  const [pointed, setPointed] = useState<{ id: number; choice: number | undefined }>();
  const answer = useAction((body: Schemas["Answer"]) => api.POST("/console/answer", { body }));
  if (!question) return undefined;
  const { id } = question;
  return {
    question,
    choose: (choice) => answer.mutate({ id, choice }),
    active: pointed?.id === id ? pointed.choice : undefined,
    setActive: (choice) => setPointed({ id, choice }),
  };
}

function candidateProps({ choose, active, setActive }: Choosing, choice: number) {
  return {
    "data-active": active === choice || undefined,
    onClick: () => choose(choice),
    onPointerEnter: () => setActive(choice),
    onPointerLeave: () => setActive(undefined),
    onFocus: () => setActive(choice),
    onBlur: () => setActive(undefined),
  };
}

function isEditable(target: EventTarget | null): target is HTMLInputElement | HTMLTextAreaElement {
  return target instanceof HTMLElement && target.matches("textarea, input:not([type=checkbox])");
}

export function QuestionCard({ choosing }: { choosing: Choosing }) {
  const { question, choose } = choosing;
  const card = useRef<HTMLElement>(null);

  // A question does not take the focus from a step that is being typed, whose next digit would answer it.
  useEffect(() => {
    const before = document.activeElement;
    if ((isEditable(before) && before.value) || before?.closest("dialog")) return;
    card.current?.focus();
    return () => {
      if (before instanceof HTMLElement && document.activeElement === document.body) before.focus();
    };
  }, []);

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, target } = event;
    const isElsewhere = isEditable(target) || (target instanceof Element && target.closest("dialog"));
    const isChoice = /^[1-9]$/.test(key) && Number(key) <= question.candidates.length;
    if (isElsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!isChoice && key !== "Escape") return;
    event.preventDefault();
    choose(isChoice ? Number(key) : null);
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <section ref={card} className="console-card question" aria-label="Question" tabIndex={-1}>
      <header>
        <MessageCircleQuestion />
        <div role="alert">
          <strong>{question.text}</strong>
          <p className="muted">Press its number, or click it here or on the screen. The step keeps your choice.</p>
        </div>
        <Button kind="quiet" aria-keyshortcuts="Escape" onClick={() => choose(null)}>
          Cancel
        </Button>
      </header>
      <ol>
        {question.candidates.map(({ description, area, byPosition }, place) => (
          <li key={description}>
            <button type="button" className="candidate" {...candidateProps(choosing, place + 1)}>
              <span className="candidate-number">{place + 1}</span>
              <span>{description}</span>
              <small>{[byPosition && "by position only", !area && "out of view"].filter(Boolean).join(", ")}</small>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

const percent = (fraction: number) => `${100 * fraction}%`;

export function CandidateMarks({ choosing }: { choosing: Choosing }) {
  return choosing.question.candidates.map(
    ({ description, area }, place) =>
      area && (
        <button
          key={description}
          type="button"
          className="candidate-mark"
          aria-label={`${place + 1} on the screen: ${description}`}
          // The card has the same choices, for the keyboard.
          tabIndex={-1}
          data-at-edge={area.left < 0.08 || undefined}
          style={{
            left: percent(area.left),
            top: percent(area.top),
            width: percent(area.width),
            height: percent(area.height),
          }}
          {...candidateProps(choosing, place + 1)}
        >
          <span className="candidate-number">{place + 1}</span>
        </button>
      ),
  );
}
