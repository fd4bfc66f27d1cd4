import { CircleMinus, Clock, FilePen, Play } from "lucide-react";
import { useAction } from "../api/cache";
import { useCases, useDevices, useSharedSteps } from "../api/queries";
import { runAndOpen } from "../api/runs";
import { type CaseRequest, heldByConsole, heldByExploration, type Run, type SavedCase } from "../api/types";
import { phoneInWords, toPhoneDraft } from "../cases/phone";
import { SECTIONS } from "../cases/sections";
import { sameJson } from "../lib/json";
import { href } from "../lib/route";
import { doSame } from "../steps/results";
import { type Library, useLibrary } from "../steps/shared";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";

/** What the run's row and cell set is not a difference, and neither is a variable that only the run has. */
function isUnchanged(saved: SavedCase, ran: Run["case"], library: Library): boolean {
  const overridden = { ...ran.cell, ...ran.example };
  const variables = Object.keys(saved.variables).filter((name) => !Object.hasOwn(overridden, name));
  const setting = (each: CaseRequest) => [
    each.packageName,
    each.reset,
    each.continueOnFailure,
    variables.map((name) => each.variables?.[name]),
    phoneInWords(toPhoneDraft(each.phone)).filter((words) => !Object.hasOwn(ran.cell, words.split(" ")[0] ?? "")),
  ];
  return sameJson(setting(saved), setting(ran)) && SECTIONS.every((each) => doSame(saved[each], ran[each], library));
}

/** Warns that the saved case has changed. A re-run repeats the run's own steps, which may have been fixed since. */
export function ChangedCase({ run }: { run: Run }) {
  const saved = useCases().data?.find(({ id }) => id === run.caseId);
  const start = useAction(runAndOpen);
  const library = useLibrary();
  const { isPending } = useSharedSteps();
  if (!saved || isPending || isUnchanged(saved, run.case, library)) return null;
  const action = (
    <Button icon={Play} busy={start.isPending} onClick={() => start.mutate(saved)}>
      Run the saved case
    </Button>
  );
  return (
    <Card icon={FilePen} tone="stopped" title="The saved case differs from this run's" actions={action}>
      Re-running repeats the steps and variables that this run had.
    </Card>
  );
}

export function SkippedCase({ run }: { run: Run }) {
  const start = useAction(() => runAndOpen({ ...run.case, skip: null }));
  const action = (
    <Button icon={Play} busy={start.isPending} onClick={() => start.mutate()}>
      Run it anyway
    </Button>
  );
  return <Card icon={CircleMinus} tone="stopped" title={`Skipped: ${run.reason}`} actions={action} />;
}

export function WaitingForDevice({ run }: { run: Run }) {
  const devices = useDevices().data?.devices ?? [];
  const [held, explored] = [devices.find(heldByConsole), devices.find(heldByExploration)];
  return (
    <Card icon={Clock} tone="stopped" title={`Waiting for ${run.askedFor ?? "a device"}`}>
      {!run.askedFor && !run.suite && "A run outside a suite always gets the same platform, even if another is free. "}
      {held && <a href={href("/console")}>The console holds {held.id}.</a>}{" "}
      {explored && <a href={href("/explore")}>An exploration holds {explored.id}.</a>}{" "}
      <a href={href("/devices")}>See the queue.</a>
    </Card>
  );
}
