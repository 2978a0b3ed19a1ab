import type { RunEvent } from "@nonoka/core";
import { signal } from "@preact/signals";
import { createParser } from "eventsource-parser";
import { ApiError } from "./api-error.js";
import { noteExistence } from "./deleted.js";
import { refresh } from "./query-client.js";
import { authorization } from "./token.js";

export const connection = signal<"online" | "offline" | "unauthorized">("online");
/** A hidden tab asks for nothing: a browser gives all tabs of one address six connections between them. */
export const isVisible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => {
  isVisible.value = !document.hidden;
});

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
    void refresh();
  }
}

/** Server-sent events, in the batches that they arrive in. An EventSource could not send the token. */
export async function* eventsOf(path: string, signal: AbortSignal): AsyncGenerator<RunEvent[]> {
  const reader = (await request(path, { signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  const batch: RunEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => batch.push(JSON.parse(data)) });
  for (let next = await reader?.read(); next?.value !== undefined; next = await reader?.read()) {
    parser.feed(next.value);
    if (batch.length > 0) yield batch.splice(0);
  }
}

async function request(path: string, init: RequestInit, headers: Record<string, string> = {}): Promise<Response> {
  const response = await fetch(`/api${path}`, {
    ...init,
    headers: { authorization: authorization(), ...headers },
  }).catch((cause) => {
    if (!init.signal?.aborted) connection.value = "offline";
    throw new ApiError({ code: "unreachable", message: "The studio's server did not answer." }, { cause });
  });
  connection.value = response.status === 401 ? "unauthorized" : "online";
  if (response.ok) {
    noteExistence(path, true);
    return response;
  }
  const error = new ApiError((await response.json()).error);
  if (error.code === "session_not_found") noteExistence(path, false);
  throw error;
}
