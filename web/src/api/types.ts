import type { components, operations } from "./schema";

/** The client types each tuple of the schema as an array. */
type AsSent<T> = T extends (infer Item)[]
  ? AsSent<Item>[]
  : T extends object
    ? { [Key in keyof T]: AsSent<T[Key]> }
    : T;

export type Schemas = AsSent<components["schemas"]>;
export type SavedCase = Schemas["SavedCase"];
export type CaseRequest = Schemas["CaseRequest"];
export type CaseStep = CaseRequest["steps"][number];
export type SharedSteps = Schemas["SavedSharedSteps"];
export type RunChoices = Pick<Schemas["RunRequest"], "env" | "vars" | "seed" | "video" | "a11y">;
export type Run = Schemas["Run"];
export type RunSummary = Schemas["RunSummary"];
export type RunStatus = Schemas["RunStatus"];
export type Step = Schemas["StepReport"];
export type Attachment = Schemas["Attachment"];
export type AccessibilityFinding = Schemas["AccessibilityFinding"];
export type Device = Schemas["DeviceStatus"];
export type Configuration = Schemas["Configuration"];
export type CaseFigures = Schemas["CaseFigures"];
export type Exploration = Schemas["Exploration"];
export type ExplorationFinding = Schemas["ExplorationFinding"];
export type MapScreen = Schemas["MapScreen"];
export type MapEdge = Schemas["MapEdge"];
export type WrittenCase = Schemas["WrittenCase"];
export type ReportFormat = NonNullable<NonNullable<operations["getRun"]["parameters"]["query"]>["format"]>;
export type RunQuery = NonNullable<operations["listRuns"]["parameters"]["query"]>;
export type SuiteQuery = NonNullable<operations["listSuites"]["parameters"]["query"]>;
export type HistoryQuery = NonNullable<operations["getHistory"]["parameters"]["query"]>;

export function isActive(run: { status: RunStatus } | undefined): boolean {
  return run?.status === "queued" || run?.status === "running";
}

export function heldByConsole(device: Device): boolean {
  return device.runId === "console";
}

export function heldByExploration(device: Device): boolean {
  return device.runId === "exploration";
}

export function titleOf(testCase: { name?: string | null; goal: string }): string {
  return testCase.name || testCase.goal;
}

/** How many runs a case makes: one for each row of its examples in each cell of its matrix. */
export function countRuns({ examples, matrix = {} }: CaseRequest): number {
  return Object.values(matrix).reduce((runs, values) => runs * values.length, examples?.length || 1);
}
