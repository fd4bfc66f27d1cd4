import { ListChecks, LoaderCircle, Play, RefreshCw, Save, X } from "lucide-react";
import { useEffect, useState } from "react";
import { useAction } from "../api/cache";
import { api } from "../api/client";
import { cost, count } from "../lib/format";
import { useStored } from "../lib/stored";
import { ErrorCard } from "../run/ErrorCard";
import { Button, IconButton } from "../ui/Button";
import { type DraftStep, PlanSteps } from "./PlanSteps";
import type { ConsolePlan, ConsoleState } from "./state";

/** The user's edits. They survive a reload, and are dropped once the plan has moved on, as it may in another tab. */
function useDraft(plan: ConsolePlan, isWaiting: boolean) {
  const remaining = plan.steps.filter(({ status }) => status !== "passed");
  const { id, goal } = plan;
  const [stored, store] = useStored<{ id: number; goal: string; steps: DraftStep[] }>("draft:plan");
  // A hidden tab may still show an earlier plan, and must leave the edits of a later one alone.
  const isStale = !!stored && (stored.id < id || (stored.id === id && !isWaiting));
  useEffect(() => {
    if (isStale) store(undefined);
  }, [isStale, store]);
  const steps =
    stored?.id === id && stored.goal === goal
      ? stored.steps
      : remaining.map(({ text, status }, key) => ({ key, text, status }));
  return [steps, (edited?: DraftStep[]) => store(edited && { id, goal, steps: edited })] as const;
}

function summary(plan: ConsolePlan, passed: number, state: ConsoleState): string {
  const progress = `${passed} of ${count(plan.steps.length, "step")} passed`;
  const relaunch = state.phase === "paused" ? " The app will be launched anew first." : "";
  switch (plan.phase) {
    case "proposing":
      return "The model is proposing steps…";
    case "proposed":
      return plan.steps.length ? `Change any step. Nothing runs until you approve.${relaunch}` : "No steps yet.";
    case "running":
      return progress;
    case "paused":
      return `Paused at step ${passed + 1}. If the step is wrong and not the app, fix or remove it, and continue.${relaunch}`;
    case "done":
      return `${progress}.`;
  }
}

export function PlanCard({ plan, state, onSave }: { plan: ConsolePlan; state: ConsoleState; onSave: () => void }) {
  const { id, phase } = plan;
  const isWaiting = phase === "proposed" || phase === "paused";
  const passed = plan.steps.filter(({ status }) => status === "passed");
  const [draft, setDraft] = useDraft(plan, isWaiting);
  const [hint, setHint] = useState("");
  const written = draft.map(({ text }) => text.trim()).filter(Boolean);
  const approve = useAction((steps: string[]) =>
    api.POST("/console/plan/approval", { body: { id, steps, ask: true } }),
  );
  const revise = useAction(async () => {
    await api.POST("/console/plan/revision", { body: { id, steps: written, hint: hint || plan.hint } });
    setHint("");
  });
  const discard = useAction(() => api.DELETE("/console/plan").then(() => setDraft(undefined)));
  const canApprove = isWaiting && written.length + passed.length > 0;

  return (
    <section
      className="console-card plan"
      aria-label="Plan"
      data-phase={phase}
      onKeyDown={({ key, ctrlKey, metaKey }) => {
        if (key === "Enter" && (ctrlKey || metaKey) && canApprove) approve.mutate(written);
      }}
    >
      <header>
        {phase === "proposing" ? <LoaderCircle className="spinning" /> : <ListChecks />}
        <div>
          <strong>{plan.goal}</strong>
          <p className="muted" role="status">
            {summary(plan, passed.length, state)}
          </p>
        </div>
        {plan.usage.modelCalls > 0 && <small title="What the proposals cost">{cost(plan.usage.costUsd)}</small>}
        {phase === "done" && (
          <Button kind="primary" icon={Save} onClick={onSave}>
            Save the case
          </Button>
        )}
        <IconButton icon={X} label="Discard the plan" onClick={() => discard.mutate()} />
      </header>
      {phase === "proposed" && plan.note && <p className="plan-note">{plan.note}</p>}
      {plan.error && (
        <ErrorCard
          key={id}
          error={plan.error}
          packageName={state.packageName ?? ""}
          device={state.device}
          retry={revise.mutateAsync}
        />
      )}
      {(isWaiting || plan.steps.length > 0) && (
        <PlanSteps fixed={isWaiting ? passed : plan.steps} draft={isWaiting ? draft : undefined} onChange={setDraft} />
      )}
      {isWaiting && (
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            revise.mutate();
          }}
        >
          <Button
            kind="primary"
            icon={Play}
            disabled={!canApprove}
            busy={approve.isPending}
            onClick={() => approve.mutate(written)}
          >
            {phase === "paused" ? "Continue" : "Approve and run"}
          </Button>
          {plan.fromMessage && phase === "proposed" && !passed.length && (
            <Button onClick={() => approve.mutate([plan.goal])}>Run as one step</Button>
          )}
          <input
            aria-label="Hint for another proposal"
            placeholder="Or say what to change"
            value={hint}
            onChange={(event) => setHint(event.target.value)}
          />
          <Button type="submit" icon={RefreshCw} busy={revise.isPending}>
            Propose again
          </Button>
        </form>
      )}
    </section>
  );
}
