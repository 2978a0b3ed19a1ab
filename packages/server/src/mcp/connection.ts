import { randomUUID } from "node:crypto";
import { messageOf } from "@nonoka/core/internal";
import type { Worker } from "@nonoka/runtime";
import { principalOf } from "../access/callers.js";
import { apiOf } from "../api.js";
import { parseBody } from "../http/input.js";
import type { McpOptions, ServerOptions } from "../options.js";
import { startWork } from "../worker.js";
import { INTERNAL_ERROR, INVALID_REQUEST, MAX_UNREAD, NOT_A_MESSAGE, PARSE_ERROR, rpcError } from "./json-rpc.js";
import type { JSONRPCRequest } from "./sdk.js";

export interface McpConnectionOptions<Deps = unknown>
  extends Pick<ServerOptions<Deps>, "runner" | "agents" | "workflows" | "deps" | "queue" | "recover" | "logger">,
    Pick<McpOptions, "waitMs"> {
  /** Gives the client a message. Resolve once it has been written. */
  send(message: object): Promise<void>;
  /** Completes "a person answers …", which the calling model is told of a run that has paused. */
  whereToAnswer?: ((sessionId: string) => string) | undefined;
}

export interface McpConnection {
  /** Takes one message from the client, as JSON. Whatever comes of it goes to `send`. */
  receive(text: string): void;
  /** Answers the calls under way at once, and stops its worker. Runs go on until the Runner is closed. */
  close(): Promise<void>;
}

/**
 * Serves agents and workflows as MCP tools to one client, such as the editor that started this process. The client
 * sees every session, as an operator does.
 */
export function connectMcp<Deps>(options: McpConnectionOptions<Deps>): Promise<McpConnection>;
export async function connectMcp(options: McpConnectionOptions): Promise<McpConnection> {
  const { runner, agents, workflows, deps, queue, recover, logger, waitMs } = options;
  const { whereToAnswer = () => "in the app that serves this agent" } = options;
  const served = { runner, agents, workflows, deps, queue, recover, logger, mcp: { waitMs } };
  const closer = new AbortController();
  const api = apiOf(served, closer.signal);
  const { Endpoint, classify } = await import("./endpoint.js");
  const endpoint = new Endpoint(api, { waitMs, whereToAnswer });
  const peer = { caller: principalOf({ allOwners: true }), connection: randomUUID() };
  const answering = new Set<Promise<void>>();
  let worker: Worker | undefined;
  let unread = 0;

  function send(message: object): void {
    unread++;
    options
      .send(message)
      .catch((error) => api.report("An MCP message could not be sent.", error))
      .finally(() => unread--);
  }

  async function answer(request: JSONRPCRequest): Promise<void> {
    try {
      // Not sooner, since a client may start a server only to look at it, and then kill it in the middle of a run.
      if (request.method === "tools/call") worker ??= startWork(served);
      const response = await endpoint.answer(peer, request, closer.signal, (each) => unread < MAX_UNREAD && send(each));
      if (response) send(response);
    } catch (error) {
      send(rpcError(request.id, INTERNAL_ERROR, messageOf(error)));
    }
  }

  return {
    receive(text) {
      if (closer.signal.aborted || !text.trim()) return;
      let json: unknown;
      try {
        json = parseBody(text.trim());
      } catch (error) {
        const id = idIn(text);
        return send(rpcError(id, id === undefined ? PARSE_ERROR : INVALID_REQUEST, messageOf(error)));
      }
      const message = classify(json);
      if (!message) return send(rpcError(idIn(text), INVALID_REQUEST, `${NOT_A_MESSAGE}.`));
      if (message.kind === "cancel") endpoint.cancel(peer, message.id);
      if (message.kind !== "request") return;
      const answered = answer(message.request).finally(() => answering.delete(answered));
      answering.add(answered);
    },
    async close() {
      closer.abort();
      void worker?.close();
      await Promise.all(answering);
    },
  };
}

/** A request that is refused for its size or its numbers is still JSON, and its client waits for an answer. */
function idIn(text: string): unknown {
  try {
    return JSON.parse(text.trim())?.id;
  } catch {
    return undefined;
  }
}
