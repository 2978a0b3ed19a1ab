import { NonokaError, type RunEvent } from "@nonoka/core";
import { Cell } from "./cell.js";
import { authorization } from "./token.js";

export const connection = new Cell<"online" | "offline" | "unauthorized">("online");
/** Counts what this page has changed, so that what it shows is read again at once. */
export const changes = new Cell(0);
/** A hidden tab asks for nothing: a browser gives all tabs of one address six connections between them. */
export const isVisible = new Cell(!document.hidden);
document.addEventListener("visibilitychange", () => isVisible.set(!document.hidden));

export function sessionPath(id: string, rest: string): string {
  return `/sessions/${encodeURIComponent(id)}/${rest}`;
}

export async function get<T>(path: string, signal?: AbortSignal): Promise<T> {
  return (await request(path, { signal })).json();
}

export async function getBytes(path: string, signal: AbortSignal): Promise<Blob> {
  return (await request(path, { signal })).blob();
}

export async function post<T>(path: string, body: object, headers: Record<string, string> = {}): Promise<T> {
  const init = { method: "POST", body: JSON.stringify(body) };
  try {
    return await (await request(path, init, { "content-type": "application/json", ...headers })).json();
  } finally {
    changes.set(changes.value + 1);
  }
}

/** Server-sent events, in the batches that they arrive in. An EventSource could not send the token. */
export async function* eventsOf(path: string, signal: AbortSignal): AsyncGenerator<RunEvent[]> {
  const reader = (await request(path, { signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let next = await reader?.read(); next?.value !== undefined; next = await reader?.read()) {
    const lines = next.value.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    const events = lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)));
    if (events.length > 0) yield events;
  }
}

async function request(path: string, init: RequestInit, headers: Record<string, string> = {}): Promise<Response> {
  const response = await fetch(`/api${path}`, {
    ...init,
    headers: { authorization: authorization(), ...headers },
  }).catch((cause) => {
    if (!init.signal?.aborted) connection.set("offline");
    throw new NonokaError("studio_unreachable", "The studio's server did not answer.", { cause });
  });
  connection.set(response.status === 401 ? "unauthorized" : "online");
  if (response.ok) return response;
  const { error } = await response.json();
  throw new NonokaError(error.code, error.message);
}
