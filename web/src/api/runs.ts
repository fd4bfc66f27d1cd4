import { go } from "../lib/route";
import { cache, useAction } from "./cache";
import { api, body } from "./client";
import type { Run, Schemas } from "./types";

function remember(run: Run): Run {
  cache.setQueryData(["run", run.id], run);
  return run;
}

export async function startRun(request: Schemas["RunRequest"]): Promise<Run> {
  return remember(await body(api.POST("/runs", { body: request })));
}

export async function runAndOpen(request: Schemas["RunRequest"]) {
  go(`/runs/${(await startRun(request)).id}`);
}

export function useStopRun() {
  return useAction(async (id: string) =>
    remember(await body(api.POST("/runs/{id}/stop", { params: { path: { id } } }))),
  );
}
