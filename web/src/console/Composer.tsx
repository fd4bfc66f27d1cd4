import { useMutation } from "@tanstack/react-query";
import { ArrowUp, ListChecks, Square } from "lucide-react";
import { useAction } from "../api/cache";
import { api } from "../api/client";
import { readStored, useStored } from "../lib/stored";
import { Button } from "../ui/Button";
import { Checkbox, Problem } from "../ui/Field";
import { GrowingText } from "../ui/GrowingText";
import { type ConsoleState, sendStep } from "./state";

const DRAFT = "draft:console";

export function Composer({ state }: { state: ConsoleState }) {
  const [text = "", setText] = useStored<string>(DRAFT);
  const busy = state.status === "running";
  const stop = useAction(() => api.POST("/console/interrupt"));
  const askFirst = useAction((askFirst: boolean) => api.PATCH("/console", { body: { askFirst } }));
  const send = useMutation({
    // One at a time, so that steps arrive in the order they were typed.
    scope: { id: "console" },
    mutationFn: ({ line, interrupt }: { line: string; interrupt: boolean }) => sendStep(line, interrupt),
    onError: (_, { line }) => setText([readStored(DRAFT), line].filter(Boolean).join("\n")),
  });

  const plan = useAction(async (goal: string) => {
    await api.POST("/console/plan", { body: { goal } });
    if (readStored(DRAFT) === goal) setText(undefined);
  }, true);

  function submit(interrupt: boolean) {
    plan.reset();
    setText(undefined);
    const lines = text.split("\n").filter((line) => line.trim());
    for (const [place, line] of lines.entries()) send.mutate({ line, interrupt: interrupt && place === 0 });
  }

  return (
    <div className="composer">
      <Problem error={plan.error ?? send.error} />
      <GrowingText
        aria-label="Step"
        autoFocus
        placeholder={busy ? "The next step will wait its turn" : 'Type a step, such as Tap "Login", or a goal to plan'}
        value={text}
        onChange={(event) => setText(event.target.value || undefined)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          if (event.altKey) plan.mutate(text);
          else submit(event.ctrlKey || event.metaKey);
        }}
      />
      <div className="row">
        <Checkbox
          label="Ask first"
          checked={state.askFirst}
          onChange={(event) => askFirst.mutate(event.target.checked)}
        />
        <div className="row end">
          {busy && (
            <Button icon={Square} onClick={() => (text.trim() ? submit(true) : stop.mutate())}>
              {text.trim() ? "Interrupt and send" : "Interrupt"}
            </Button>
          )}
          <Button
            icon={ListChecks}
            title="Have the model propose the steps for this goal (Alt+Enter)"
            disabled={!text.trim()}
            busy={plan.isPending}
            onClick={() => plan.mutate(text)}
          >
            Plan
          </Button>
          <Button kind="primary" icon={ArrowUp} disabled={!text.trim()} onClick={() => submit(false)}>
            {busy ? "Queue" : "Send"}
          </Button>
        </div>
      </div>
    </div>
  );
}
