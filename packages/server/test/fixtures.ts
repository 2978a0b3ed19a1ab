import { defineAgent, externalTool, tool } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { createServer, serve } from "../src/index.js";

export const TOKEN = "a-token-for-the-tests";

/** The bearer token is the owner's name. */
export const byOwner = {
  token: undefined,
  auth(request) {
    const owner = request.headers.get("authorization")?.replace("Bearer ", "");
    return owner ? { owner, deps: `request deps of ${owner}` } : undefined;
  },
  deps: ({ owner }) => `rebuilt deps of ${owner}`,
};

/** The bearer token is the name of one of these callers. */
export function byName(callers: Record<string, object>) {
  return { ...byOwner, auth: (request) => callers[request.headers.get("authorization")?.replace("Bearer ", "")] };
}

export function gate() {
  let open: () => void = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

const REFUND = [calls("lookup"), calls("refund", { cents: 900 }), "All done."];

/** A support agent behind a real HTTP server on loopback. `hold` is a tool that runs until the test releases it. */
export async function setUp({ replies = REFUND, store = memoryStore(), agent: settings = {}, ...options } = {}) {
  const refunds: { cents: number; deps: unknown }[] = [];
  const errors: { message: string; error: string }[] = [];
  const held = gate();
  const tools = [
    tool({
      name: "lookup",
      description: "",
      execution: { readOnly: true },
      parameters: z.object({}),
      run: () => ({ order: 7 }),
    }),
    tool({
      name: "refund",
      description: "",
      parameters: z.object({ cents: z.number() }),
      needsApproval: ({ cents }) => cents > 100,
      run: ({ cents }, { deps }) => refunds.push({ cents, deps }) && "refunded",
    }),
    tool({
      name: "hold",
      description: "",
      execution: { readOnly: true },
      parameters: z.object({}),
      run: (_, { signal }) =>
        Promise.race([held.opened, new Promise((resolve) => signal.addEventListener("abort", resolve))]).then(
          () => "ok",
        ),
    }),
    externalTool({ name: "edit", description: "", parameters: z.object({}), execution: { mutatesWorkspace: true } }),
  ];
  const model = scriptedModel(typeof replies === "function" ? replies : byTurn(replies));
  const agent = defineAgent({ name: "support", model: "scripted/demo", tools, ...settings });
  const runner = new Runner({ providers: [model], checkpoint: store, writeRetryMs: 50 });
  const logger = { error: (fields, message) => errors.push({ ...fields, message }) };
  const server = createServer({ runner, agents: [agent], token: TOKEN, logger, ...options });
  const listener = await serve(server, { port: 0 });
  onTestFinished(async () => {
    held.open();
    await listener.close();
    await runner.close();
  });
  const { url } = listener;
  const as = (token: string) => clientOf(url, token);
  return { ...as(TOKEN), as, url, server, listener, runner, agent, model, refunds, errors, release: held.open };
}

export function clientOf(url: string, token: string) {
  const raw = (path: string, init: RequestInit = {}) =>
    fetch(url + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  async function send(path: string, init?: RequestInit) {
    const response = await raw(path, init);
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
  }
  const post = (path: string, body = {}, headers = {}) =>
    send(path, { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body), headers });
  return {
    raw,
    post,
    get: (path: string) => send(path),
    remove: (path: string) => send(path, { method: "DELETE" }),
    start: (body = {}, headers = {}) => post("/agents/support/runs", { prompt: "Refund me", ...body }, headers),
    decide: (id: string, pendingId: string, decision: object = { type: "approve" }) =>
      post(`/sessions/${id}/resume`, { decisions: { [pendingId]: decision }, wait: true }),
    statusOf: async (id: string) => (await send(`/sessions/${id}`)).body.status,
  };
}

/** The frames of an event stream. A comment is `{ comment: true }`. */
export async function* framesOf(response: Response) {
  let buffer = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const frames = (buffer + text).split("\n\n");
    buffer = frames.pop();
    for (const frame of frames) {
      const field = (name: string) => new RegExp(`^${name}: (.*)$`, "m").exec(frame)?.[1];
      yield frame.startsWith(":")
        ? { comment: true }
        : { id: field("id"), name: field("event"), data: JSON.parse(field("data")) };
    }
  }
}
