import createClient from "openapi-fetch";
import { apiRoot, type Backend, backend } from "./backend";
import type { paths } from "./schema";

/** The server's own line of text, with cause and cure. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export class Unreachable extends Error {
  constructor({ apiBaseUrl }: Backend) {
    super(`The server at ${apiBaseUrl || location.origin} does not answer.`);
  }
}

const FROM_A_PROXY = [502, 503, 504];

async function send(request: Request, to: Backend = backend): Promise<Response> {
  if (to.token) request.headers.set("Authorization", `Bearer ${to.token}`);
  const response = await fetch(request).catch((error) => {
    throw request.signal.aborted ? error : new Unreachable(to);
  });
  if (FROM_A_PROXY.includes(response.status)) throw new Unreachable(to);
  if (!response.ok) throw new Refusal(response.status, (await response.text()) || `HTTP ${response.status}`);
  return response;
}

export const api = createClient<paths>({ baseUrl: apiRoot(backend), fetch: (request) => send(request) });

/** The body of an answer. A refusal has been thrown by then. */
export async function body<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

/** For pictures, files and streams. They go through fetch because an address alone cannot carry the token. */
export function request(path: string, init?: RequestInit, to: Backend = backend): Promise<Response> {
  return send(new Request(apiRoot(to) + path, init), to);
}

export async function download(path: string, name: string) {
  const url = URL.createObjectURL(await (await request(path)).blob());
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
