import { Play, Square } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { useAction } from "../api/cache";
import { Refusal } from "../api/client";
import { useCases } from "../api/queries";
import { isActive, type SavedCase, type Step, titleOf } from "../api/types";
import { replace } from "../lib/route";
import { readStored, store } from "../lib/stored";
import { Trouble } from "../run/Trouble";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Field";
import { Awaited, Page } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { CaseFields, CaseOptions } from "./CaseFields";
import { CaseMenu } from "./CaseMenu";
import { CasePhone } from "./CasePhone";
import { toRequest, useDraft } from "./draft";
import { StepsEditor } from "./StepsEditor";
import { saveCase } from "./saving";
import { useTrial } from "./trial";
import { Verdict } from "./Verdict";

const PARENT = ["Cases", "/cases"] as const;
const NEW = "new";

export function CasePage({ id }: { id: string }) {
  const cases = useCases();
  const saved = cases.data?.find((each) => each.id === id);
  if (saved || id === NEW) return <Editor id={id} saved={saved} />;
  return (
    <Page title="Case" parent={PARENT}>
      <Awaited error={cases.error ?? (cases.isFetchedAfterMount ? new Refusal(404, "") : null)} />
    </Page>
  );
}

function Editor({ id, saved }: { id: string; saved: SavedCase | undefined }) {
  const { draft, unsaved, change, discard, settle } = useDraft(id, saved);
  const request = toRequest(draft, saved);
  const { run, results, edited, start, stop } = useTrial(id, draft, request);
  const [view, setView] = useState<Step | "live">();
  const running = isActive(run);

  const save = useAction(async () => {
    start.reset();
    const stored = await saveCase(request, saved?.id);
    settle();
    toast("Saved");
    if (saved) return;
    for (const kind of ["draft", "trial"]) {
      store(`${kind}:${stored.id}`, readStored(`${kind}:${NEW}`));
      store(`${kind}:${NEW}`, undefined);
    }
    replace(`/cases/${stored.id}`);
  }, true);

  function runTest() {
    save.reset();
    setView(undefined);
    start.mutate();
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "s" && !save.isPending) save.mutate();
    if (event.key === "Enter" && !running && !start.isPending) runTest();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const actions = (
    <>
      {unsaved && (
        <Button kind="quiet" onClick={discard}>
          Discard
        </Button>
      )}
      <Button disabled={!unsaved} busy={save.isPending} onClick={() => save.mutate()}>
        Save
      </Button>
      {run && running ? (
        <Button kind="danger" icon={Square} busy={stop.isPending} onClick={() => stop.mutate(run.id)}>
          Stop Test
        </Button>
      ) : (
        <Button kind="primary" icon={Play} busy={start.isPending} onClick={runTest}>
          Run Test
        </Button>
      )}
      {saved && <CaseMenu saved={saved} />}
    </>
  );
  return (
    <Page
      title={titleOf(draft) || "New case"}
      parent={PARENT}
      badges={unsaved && <span className="chip">Unsaved</span>}
      actions={actions}
    >
      <div className="beside-phone">
        <div className="stack">
          <Problem error={start.error ?? save.error} />
          <CaseFields draft={draft} change={change} />
          {run?.status === "error" && (
            <Trouble
              key={run.id}
              reason={run.reason}
              packageName={run.packageName}
              device={run.case.device}
              retry={start.mutateAsync}
            />
          )}
          <div className="section-head">
            <h2>Steps</h2>
            {run && <Verdict run={run} edited={edited} />}
          </div>
          <StepsEditor
            steps={draft.steps}
            results={results}
            onChange={(steps) => change({ steps })}
            onVisit={(result) => result?.screenshots.length && setView(result)}
          />
          <CaseOptions draft={draft} change={change} />
        </div>
        <CasePhone draft={draft} run={run} view={view} onLive={() => setView("live")} />
      </div>
    </Page>
  );
}
