import type { Principal } from "../access/callers.js";
import { statusOf } from "../http/errors.js";
import { lifetimeOf } from "../http/lifetime.js";
import type { Api, McpOptions } from "../options.js";
import { toolErrorOf, toolResultOf } from "./outcome.js";
import { Retries } from "./retries.js";
import {
  type CallToolResult,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  respond,
  type Tools,
} from "./sdk.js";
import { keyOf } from "./tags.js";
import type { ToolCall } from "./tool-call.js";
import { type ServedTool, toolsFor } from "./tools.js";

export { classify, SUPPORTED_PROTOCOL_VERSIONS } from "./sdk.js";

/** Who sent a message. */
export interface Peer {
  caller: Principal;
  /** Tells apart the clients of one caller, each of which numbers its requests from the start. */
  connection: string;
}

interface Settings extends Pick<McpOptions, "waitMs">, Pick<ToolCall, "whereToAnswer"> {}

/** Answers MCP requests, whichever transport brings them. Any process can answer any request. */
export class Endpoint {
  readonly #api: Api;
  readonly #settings: Settings;
  readonly #underWay = new Map<string, AbortController>();
  readonly #retries = new Retries();

  constructor(api: Api, settings: Settings) {
    this.#api = api;
    this.#settings = settings;
  }

  /** A cancelled request gets no response. `gone` only ends the wait: the run goes on. */
  async answer(
    peer: Peer,
    request: JSONRPCRequest,
    gone: AbortSignal,
    notify: (message: JSONRPCMessage) => void,
  ): Promise<JSONRPCMessage | undefined> {
    const { waitMs = 45_000, whereToAnswer } = this.#settings;
    const { caller } = peer;
    const key = requestKey(peer, request.id);
    const canceller = new AbortController();
    const cancelled = canceller.signal;
    const waiting = lifetimeOf(gone, cancelled);
    const timer = setTimeout(() => waiting.abort(), waitMs);
    const call = {
      api: this.#api,
      caller,
      key,
      retries: this.#retries,
      whereToAnswer,
      cancelled,
      ended: waiting.signal,
    };
    const tools: Tools = {
      list: () => toolsFor(call.api, caller).map(({ name, describe }) => ({ name, ...describe() })),
      call(name, args, meta) {
        const tool = toolsFor(call.api, caller).find((each) => each.name === name);
        return tool && run(tool, { ...call, ...meta }, args);
      },
    };
    this.#underWay.set(key, canceller);
    try {
      const response = await respond(request, tools, (message) => waiting.signal.aborted || notify(message));
      return cancelled.aborted ? undefined : response;
    } finally {
      if (this.#underWay.get(key) === canceller) this.#underWay.delete(key);
      clearTimeout(timer);
      waiting.abort();
    }
  }

  /** Says whether the request was under way in this process. */
  cancel(peer: Peer, id: RequestId): boolean {
    const canceller = this.#underWay.get(requestKey(peer, id));
    canceller?.abort();
    return canceller !== undefined;
  }
}

export function requestKey({ caller, connection }: Peer, id: RequestId): string {
  return keyOf(caller, connection, id);
}

async function run(tool: ServedTool, call: ToolCall, args: Record<string, unknown>): Promise<CallToolResult> {
  try {
    const outcome = await tool.run(call, args);
    if (!call.ended.aborted) call.retries.noteDelivered(call.caller, outcome);
    return toolResultOf(outcome, tool.name);
  } catch (error) {
    if (statusOf(error) >= 500 && !call.api.closing.aborted)
      call.api.report(`The MCP tool ${tool.name} failed.`, error);
    return toolErrorOf(call, error);
  }
}
