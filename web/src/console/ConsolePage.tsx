import { Save } from "lucide-react";
import { useState } from "react";
import { useAction } from "../api/cache";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { Page, QueryFallback } from "../ui/Page";
import { BlankScreen, Phone } from "../ui/Phone";
import { Approval } from "./Approval";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { HeldPhone } from "./HeldPhone";
import { OpenConsoleForm } from "./OpenConsoleForm";
import { PlanCard } from "./Plan";
import { QuestionCard, useChoosing } from "./Question";
import { SaveAsCase } from "./SaveAsCase";
import { StepQueue } from "./StepQueue";
import { type ConsoleState, useConsole } from "./state";
import "./cards.css";

function IdlePhone({ state }: { state: ConsoleState }) {
  const resume = useAction(() => api.POST("/console", { body: { packageName: state.packageName ?? "" } }));
  return (
    <Phone>
      <BlankScreen>
        {state.phase === "opening" && "Taking a device, once it is free, and launching the app"}
        {state.phase === "paused" && (
          <>
            The console gave its device back, because it was idle or the server restarted. Resuming launches the app
            anew.
            <Button onClick={() => resume.mutate()}>Resume</Button>
          </>
        )}
      </BlankScreen>
    </Phone>
  );
}

function Console({ state }: { state: ConsoleState }) {
  const { phase, steps, approval, plan } = state;
  // Between two steps of a plan, the next one is in the queue for a moment.
  const isIdle = steps.at(-1)?.status !== "running";
  const queue = state.queue.filter(({ id }) => !(isIdle && plan?.steps.some(({ stepId }) => stepId === id)));
  const choosing = useChoosing(state.question);
  const [saving, setSaving] = useState(false);
  const close = useAction(() => api.DELETE("/console"));
  const passed = steps.filter(({ status }) => status === "passed").length;
  const talking = phase === "open" || phase === "paused" || state.status === "running";
  const badges = talking && (
    <>
      <span className="badge dot" data-tone={phase === "open" ? "passed" : "stopped"}>
        {phase}
      </span>
      <span className="muted clip">
        {state.packageName} on {state.device}
      </span>
    </>
  );
  const actions = (talking || passed > 0) && (
    <>
      {talking && (
        <Button busy={close.isPending} onClick={() => close.mutate()}>
          Close
        </Button>
      )}
      <Button icon={Save} disabled={!passed} onClick={() => setSaving(true)}>
        Save as case
      </Button>
    </>
  );
  return (
    <Page title="Console" badges={badges} actions={actions}>
      <div className="beside-phone console" data-talking={talking || undefined}>
        <div className="stack">
          {!talking && <OpenConsoleForm state={state} />}
          {(talking || steps.length > 0) && <Conversation state={state} />}
          {talking && plan && <PlanCard plan={plan} state={state} onSave={() => setSaving(true)} />}
          {choosing && <QuestionCard key={choosing.question.id} choosing={choosing} />}
          {approval && <Approval key={approval.id} approval={approval} />}
          {queue.length > 0 && <StepQueue queue={queue} />}
          {talking && <Composer state={state} />}
        </div>
        {phase === "open" ? (
          <HeldPhone busy={state.status === "running"} atPassword={state.atPassword} choosing={choosing} />
        ) : (
          <IdlePhone state={state} />
        )}
      </div>
      {saving && (
        <SaveAsCase passed={passed} plan={plan} holdsDevice={phase === "open"} onClose={() => setSaving(false)} />
      )}
    </Page>
  );
}

export function ConsolePage() {
  const { data, error } = useConsole();
  if (data) return <Console state={data} />;
  return (
    <Page title="Console">
      <QueryFallback error={error} />
    </Page>
  );
}
