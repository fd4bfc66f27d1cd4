import { Info, MessageSquareText } from "lucide-react";
import { useEffect, useRef } from "react";
import { useAction } from "../api/cache";
import { ErrorCard } from "../run/ErrorCard";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Page";
import { Exchange } from "./Exchange";
import { type ConsoleState, sendStep } from "./state";

export function Conversation({ state }: { state: ConsoleState }) {
  const { steps, problem, queue, approval, question, plan } = state;
  const log = useRef<HTMLDivElement>(null);
  const last = steps.at(-1);
  const again = useAction(async () => last && sendStep(last.text));
  const logVersion = [
    last?.id,
    last?.status,
    problem?.time,
    queue.length,
    approval?.id,
    question?.id,
    plan?.phase,
  ].join();
  // biome-ignore lint/correctness/useExhaustiveDependencies: it scrolls whenever the log changes.
  useEffect(() => void log.current?.scrollTo({ top: log.current.scrollHeight }), [logVersion]);
  return (
    <div ref={log} className="conversation stack" role="log" aria-label="Conversation">
      {last && (
        <ol>
          {steps.map((step) => (
            <Exchange key={step.id} step={step} asking={!!(approval || question)} />
          ))}
        </ol>
      )}
      {!last && !plan && (
        <Empty icon={MessageSquareText} title="Say what to do">
          Steps such as <code>Tap "Login"</code>, <code>Type "tea" into Search</code> and{" "}
          <code>Verify "Cart" is visible</code> need no model. You can also click on the screen, or type a goal such as
          “test the checkout” and press Plan.
        </Empty>
      )}
      {problem?.level === "warning" && <Card icon={Info} tone="stopped" title={problem.message} />}
      {problem?.error && state.phase !== "closed" && (
        <ErrorCard
          key={problem.time}
          error={problem.error}
          packageName={state.packageName ?? ""}
          device={state.device}
          retry={again.mutateAsync}
        />
      )}
    </div>
  );
}
