import { readStored, store } from "../lib/stored";

export interface Backend {
  /** Empty for the server that sent this page. */
  apiBaseUrl: string;
  token: string;
}

export const backend: Backend = { apiBaseUrl: "", token: "", ...readStored<Backend>("backend") };

/** Every route answers under /api too, which is the part that the dev server passes on. */
export function apiRoot({ apiBaseUrl }: Backend): string {
  return apiBaseUrl.replace(/\/+$/, "") || `${location.origin}/api`;
}

/** A reload leaves no request, stream or cached answer of the old backend behind. */
export function switchBackend(next: Backend) {
  store("backend", next);
  location.reload();
}
