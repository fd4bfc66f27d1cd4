import { type QueryKey, useQueryClient } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import { request } from "./client";

const SHORTEST_PAUSE = 80;
const RECONNECT_AFTER = 1000;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

function onVisibility(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

async function watch(path: string, refetch: () => Promise<unknown>, signal: AbortSignal) {
  while (!signal.aborted) {
    try {
      const reader = (await request(path, { signal })).body?.getReader();
      while (reader && !(await reader.read()).done) {
        const started = performance.now();
        await refetch();
        // Events gather meanwhile, so a long run costs no more than half of anyone's time.
        await sleep(Math.max(SHORTEST_PAUSE, performance.now() - started));
      }
    } catch {
      // The refetch below meets the same fault, and the page shows it from there.
    }
    if (!signal.aborted) await refetch();
    await sleep(RECONNECT_AFTER);
  }
}

/**
 * Refetch a query whenever a stream of events has news. Only the server works out what events add up to, so a reload
 * or a lost connection needs no catching up. A hidden tab lets go: a browser has just six connections to a server.
 */
export function useChanges(path: string | undefined, queryKey: QueryKey) {
  const cache = useQueryClient();
  const visible = useSyncExternalStore(onVisibility, () => !document.hidden);
  const key = JSON.stringify(queryKey);
  useEffect(() => {
    if (!path || !visible) return;
    const leaving = new AbortController();
    const filter = { queryKey: JSON.parse(key) };
    // A first fetch that is still on its way may be older than the news.
    watch(path, () => cache.cancelQueries(filter).then(() => cache.invalidateQueries(filter)), leaving.signal);
    return () => leaving.abort();
  }, [cache, path, visible, key]);
}
