import { randomUUID } from "node:crypto";
import type { Agent } from "@nonoka/core";
import { canonicalJson, hasEnded } from "@nonoka/core/internal";
import { privateSessionId, type SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import type { Task } from "../runs/requests.js";
import type { Outcome } from "./outcome.js";
import { keyOf, tagsOfRun } from "./tags.js";
import type { ToolCall } from "./tool-call.js";

/** With the same two, the Runner takes a start for a repeat. */
export interface RequestIds {
  sessionId: string;
  requestId: string;
}

/** How many of the caller's sessions of one agent and status are searched for an identical call. */
const MAX_SEARCHED = 1000;
const MAX_REMEMBERED = 10_000;
const REMEMBERED_MS = 10 * 60_000;

/**
 * Gives ids to a call that has no `requestId`. If it is identical to an earlier call whose run is unfinished, or whose
 * caller has not been told how the run ended, it is a retry and gets that call's ids.
 */
export class Retries {
  /** By fingerprint, oldest first. The store cannot say whether an answer was delivered. */
  readonly #unanswered = new Map<string, { ids: RequestIds; caller: string; until: number }>();

  async idsFor(call: ToolCall, agent: Agent, task: Task, session: SessionInfo | undefined): Promise<RequestIds> {
    const { api, caller } = call;
    const fingerprint = keyOf(caller, agent.name, session?.id ?? "", canonicalJson(task));
    return api.limiter.inTurn(fingerprint, async () => {
      const known = this.#unanswered.get(fingerprint);
      const ids =
        (known && known.until > Date.now() ? known.ids : await findUnfinished(call, agent, fingerprint, session)) ??
        newIds(call, fingerprint, session);
      this.#remember(fingerprint, ids, caller);
      return ids;
    });
  }

  /** After a run's end or a question, the same words from the caller may well be meant anew. */
  noteDelivered(caller: Principal, { sessionId, status, pending }: Outcome): void {
    if (!hasEnded(status) && !pending?.some(({ isQuestion }) => isQuestion)) return;
    for (const [fingerprint, each] of this.#unanswered)
      if (each.ids.sessionId === sessionId && each.caller === caller.key) this.#unanswered.delete(fingerprint);
  }

  #remember(fingerprint: string, ids: RequestIds, caller: Principal): void {
    const now = Date.now();
    this.#unanswered.delete(fingerprint);
    this.#unanswered.set(fingerprint, { ids, caller: caller.key, until: now + REMEMBERED_MS });
    for (const [oldest, { until }] of this.#unanswered) {
      if (until > now && this.#unanswered.size <= MAX_REMEMBERED) break;
      this.#unanswered.delete(oldest);
    }
  }
}

/** Both ids begin with the fingerprint, so that a search reads no journal but that of the run it finds. */
function newIds({ caller, idempotencyKey }: ToolCall, fingerprint: string, session?: SessionInfo): RequestIds {
  const nonce = keyOf(caller, idempotencyKey ?? randomUUID()).slice(0, 20);
  return { sessionId: session?.id ?? sessionPrefix(caller, fingerprint) + nonce, requestId: fingerprint + nonce };
}

function sessionPrefix(caller: Principal, fingerprint: string): string {
  return privateSessionId(`mcp-${fingerprint.slice(0, 12)}`, caller.whose);
}

async function findUnfinished(
  call: ToolCall,
  agent: Agent,
  fingerprint: string,
  given: SessionInfo | undefined,
): Promise<RequestIds | undefined> {
  for (const session of given ? [given] : await sessionsBegunWith(call, agent, fingerprint)) {
    if (hasEnded(session.status)) continue;
    // Within a conversation only the last call can be a retry: an earlier "yes" answered another question.
    const requestId = (await tagsOfRun(call.api, session)).at(given ? -1 : 0)?.request;
    if (typeof requestId === "string" && requestId.startsWith(fingerprint)) return { sessionId: session.id, requestId };
  }
  return undefined;
}

async function sessionsBegunWith({ api, caller }: ToolCall, agent: Agent, fingerprint: string): Promise<SessionInfo[]> {
  const prefix = sessionPrefix(caller, fingerprint);
  const query = { ...caller.whose, agent: agent.name, limit: MAX_SEARCHED };
  const statuses = ["running", "paused", "waiting"] as const;
  const pages = await Promise.all(statuses.map((status) => api.runner.listSessions({ ...query, status })));
  return pages.flatMap(({ sessions }) => sessions.filter(({ id }) => id.startsWith(prefix)));
}
