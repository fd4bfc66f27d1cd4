import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useChanges } from "./changes";
import { api, body } from "./client";
import { type HistoryQuery, isActive, type Run, type RunQuery, type RunSummary, type SuiteQuery } from "./types";

const FAST_POLL_MS = 2000;
const SLOW_POLL_MS = 10_000;
const LARGEST_PAGE = 1000;

export function useCases() {
  return useQuery({
    queryKey: ["cases"],
    queryFn: async () => (await body(api.GET("/cases"))).cases,
    refetchInterval: SLOW_POLL_MS,
  });
}

export function useSharedSteps() {
  return useQuery({
    queryKey: ["shared steps"],
    queryFn: async () => (await body(api.GET("/shared-steps"))).sharedSteps,
    refetchInterval: SLOW_POLL_MS,
  });
}

export function useConfig() {
  return useQuery({ queryKey: ["config"], queryFn: () => body(api.GET("/config")), refetchInterval: SLOW_POLL_MS });
}

export function useDevices() {
  return useQuery({
    queryKey: ["devices"],
    queryFn: () => body(api.GET("/devices")),
    refetchInterval: 2 * FAST_POLL_MS,
  });
}

export function useRuns(query: RunQuery) {
  return useQuery({
    queryKey: ["runs", query],
    queryFn: ({ signal }) => body(api.GET("/runs", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.runs.some(isActive) ? FAST_POLL_MS / 2 : SLOW_POLL_MS),
  });
}

/** Every run that matches, oldest first. A suite's status must be computed from all pages. */
export function useAllRuns(filter: RunQuery) {
  return useQuery({
    queryKey: ["all runs", filter],
    queryFn: async ({ signal }) => {
      const found = new Map<string, RunSummary>();
      for (let offset = 0, total = 1; offset < total; offset += LARGEST_PAGE) {
        const query = { ...filter, limit: LARGEST_PAGE, offset };
        const page = await body(api.GET("/runs", { params: { query }, signal }));
        for (const run of page.runs) found.set(run.id, run);
        total = page.total;
      }
      return [...found.values()].reverse();
    },
    refetchInterval: ({ state }) => (state.data?.some(isActive) ? FAST_POLL_MS / 2 : 2 * FAST_POLL_MS),
  });
}

export function useSuites(query: SuiteQuery) {
  return useQuery({
    queryKey: ["suites", query],
    queryFn: ({ signal }) => body(api.GET("/suites", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.suites.some(isActive) ? FAST_POLL_MS : SLOW_POLL_MS),
  });
}

export function useQueue() {
  return useQuery({
    queryKey: ["queue"],
    queryFn: async () => (await body(api.GET("/queue"))).runs,
    refetchInterval: ({ state }) => (state.data?.length ? FAST_POLL_MS / 2 : FAST_POLL_MS),
  });
}

/** The number of queued and running runs. Every page polls this, so it also detects a lost connection. */
export function useActivity() {
  const query: RunQuery = { status: ["queued", "running"], limit: 1 };
  return useQuery({
    queryKey: ["activity"],
    queryFn: async () => (await body(api.GET("/runs", { params: { query } }))).total,
    refetchInterval: FAST_POLL_MS,
  });
}

export function useHistory(query: HistoryQuery) {
  return useQuery({
    queryKey: ["history", query],
    queryFn: async ({ signal }) => (await body(api.GET("/history", { params: { query }, signal }))).cases,
    placeholderData: keepPreviousData,
  });
}

/** A run, kept current until it ends. */
export function useRun(id: string | undefined) {
  const queryKey = ["run", id];
  const run = useQuery({
    queryKey,
    // The route also gives reports, as text.
    queryFn: id ? () => body(api.GET("/runs/{id}", { params: { path: { id } } })) as Promise<Run> : skipToken,
  });
  useChanges(isActive(run.data) ? `/runs/${id}/events?all=true` : undefined, queryKey);
  return run;
}

export function useExplorations(query: { limit: number; offset: number }) {
  return useQuery({
    queryKey: ["explorations", query],
    queryFn: ({ signal }) => body(api.GET("/explorations", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data?.explorations.some(({ status }) => status === "running") ? FAST_POLL_MS : SLOW_POLL_MS,
  });
}

/** An exploration, kept current until it ends. */
export function useExploration(id: string) {
  const queryKey = ["exploration", id];
  const exploration = useQuery({
    queryKey,
    queryFn: () => body(api.GET("/explorations/{id}", { params: { path: { id } } })),
  });
  useChanges(exploration.data?.status === "running" ? `/explorations/${id}/events` : undefined, queryKey);
  return exploration;
}

/** Whether a run's picture is the baseline at present. Accepting another run's picture ends that. */
export function useIsBaseline(id: string, number: number | undefined) {
  const path = "/runs/{id}/attachments/{number}/accept";
  return useQuery({
    queryKey: ["accepted", id, number],
    queryFn:
      number === undefined
        ? skipToken
        : async () => (await body(api.GET(path, { params: { path: { id, number } } }))).accepted,
  });
}
