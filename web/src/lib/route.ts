import { useMemo, useSyncExternalStore } from "react";

type Params = Record<string, string | number | null | undefined>;

function subscribe(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

function split(hash: string) {
  const [path = "", query = ""] = hash.slice(1).split("?");
  return { path: path || "/", params: new URLSearchParams(query) };
}

/** Returns the URL of a page. Routes go after `#`, because the API uses the paths. */
export function href(path: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length ? `#${path}?${new URLSearchParams(given)}` : `#${path}`;
}

export function go(path: string, params?: Params) {
  location.hash = href(path, params);
}

/** Change the address without a new entry for the Back button. */
export function replace(path: string, params?: Params) {
  history.replaceState(null, "", href(path, params));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function setParams(changes: Params) {
  const { path, params } = split(location.hash);
  replace(path, { ...Object.fromEntries(params), ...changes });
}

/** Scrolls to a part of the page and gives it the focus. A link cannot, because the route is in the fragment. */
export function goToSection(id: string) {
  const section = document.getElementById(id);
  section?.scrollIntoView();
  section?.focus({ preventScroll: true });
}

export function useRoute() {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => split(hash), [hash]);
}
