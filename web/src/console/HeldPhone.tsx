import { ArrowLeft, CornerDownLeft } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useRef, useState } from "react";
import { useAction } from "../api/cache";
import { api } from "../api/client";
import { IconButton } from "../ui/Button";
import { LiveScreen, Phone } from "../ui/Phone";
import { CandidateMarks, type Choosing } from "./Question";
import { sendStep } from "./state";

interface Props {
  busy: boolean;
  atPassword: boolean;
  choosing: Choosing | undefined;
}

/** The live screen. Key presses go to a text box first, because a step sets a field's whole text. */
export function HeldPhone({ busy, atPassword, choosing }: Props) {
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const input = useAction(async (tap: { across: number; down: number } | null) => {
    if (text) {
      await api.POST("/console/type", { body: { text } });
      setText("");
    }
    if (tap) await api.POST("/console/tap", { body: tap });
  });
  const step = useAction((words: string) => sendStep(words));

  function onClick({ clientX, clientY, currentTarget, detail }: MouseEvent) {
    // A click from the keyboard has no coordinates.
    if (detail === 0) return box.current?.focus();
    const picture = currentTarget.querySelector("img")?.getBoundingClientRect();
    if (!picture || busy || input.isPending) return;
    const within = (share: number) => Math.min(1, Math.max(0, share));
    input.mutate({
      across: within((clientX - picture.left) / picture.width),
      down: within((clientY - picture.top) / picture.height),
    });
  }

  function onKeyDown({ key, ctrlKey, metaKey }: KeyboardEvent) {
    if (choosing) return;
    if (ctrlKey || metaKey ? key === "v" : key.length === 1) box.current?.focus();
  }

  const controls = (
    <form
      className="line"
      onSubmit={(event) => {
        event.preventDefault();
        if (text && !input.isPending) input.mutate(null);
      }}
    >
      <IconButton icon={ArrowLeft} label="Go back" onClick={() => step.mutate("Go back")} />
      <input
        ref={box}
        type={atPassword ? "password" : "text"}
        aria-label="Text for the focused field"
        placeholder="Click a field, then type"
        autoComplete="off"
        autoCapitalize="off"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <IconButton icon={CornerDownLeft} type="submit" label="Type it" disabled={!text} />
    </form>
  );
  return (
    <Phone caption={controls}>
      <div className="held-screen">
        <button
          type="button"
          className="touch"
          aria-label="Live screen"
          aria-disabled={busy || input.isPending}
          onClick={onClick}
          onKeyDown={onKeyDown}
        >
          <LiveScreen path="/console/screen" every={busy && !choosing ? 300 : 700} />
        </button>
        {choosing && <CandidateMarks choosing={choosing} />}
      </div>
    </Phone>
  );
}
