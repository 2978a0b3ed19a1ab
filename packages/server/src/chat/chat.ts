import { type Agent, NonokaError } from "@nonoka/core";
import type { SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import { locate } from "../access/session-ids.js";
import { Audience } from "../customers/audience.js";
import type { Api } from "../options.js";
import { findLast, recordsOf, startsRun } from "../sessions/records.js";
import { Conversation } from "./conversation.js";

/** The chat that a request is about. */
export interface Chat {
  api: Api;
  caller: Principal;
  agent: Agent;
  /** As its page gave it. */
  id: string;
}

/** A chat that exists, as far as it has been read. */
export interface OpenChat extends Chat {
  session: SessionInfo;
  conversation: Conversation;
}

/** Undefined if nothing has been said in it yet. */
export async function sessionOf({ api, caller, agent, id }: Chat): Promise<SessionInfo | undefined> {
  const { session } = await locate(api, caller, id);
  if (!session || session.agent === agent.name) return session;
  throw new NonokaError("agent_mismatch", `Chat "${id}" belongs to agent "${session.agent}", not "${agent.name}".`);
}

/** With nothing read yet. `start` is the position of a run's first record, or 0. */
export function openAt(chat: Chat, session: SessionInfo, start: number): OpenChat {
  return {
    ...chat,
    session,
    conversation: new Conversation(session.id, new Audience(chat.api, chat.caller, session), start),
  };
}

/**
 * Reads from the start of the run that has this position to the end. Of the runs that are over, only the messages with
 * the ids in `wanted` and their replies keep their content, so that a long chat does not fill the memory.
 */
export async function readFrom(
  chat: Chat,
  session: SessionInfo,
  seq: number,
  wanted: readonly string[] = [],
): Promise<OpenChat> {
  const start = seq > 0 ? await findLast(chat.api, session, Math.min(seq + 1, session.length), startsRun) : 0;
  const open = openAt(chat, session, Math.max(start, 0));
  const { conversation } = open;
  const { entries } = conversation;
  const isWanted = (index: number): boolean => [index, index - 1].some((at) => wanted.includes(entries[at]?.id ?? ""));
  let seen = 0;
  for await (const record of recordsOf(chat.api, session, conversation.length, session.length)) {
    for (seen = Math.min(seen, entries.length); startsRun(record) && seen < entries.length; seen++) {
      const entry = entries[seen];
      if (entry?.role === "assistant" && !isWanted(seen)) entry.chunks = [];
      if (entry?.role === "user" && !isWanted(seen)) entry.message = { ...entry.message, content: "" };
    }
    conversation.add(record);
  }
  return open;
}

/** Reads on, up to but not including position `to`. */
export async function readUpTo({ api, session, conversation }: OpenChat, to: number): Promise<void> {
  for await (const record of recordsOf(api, session, conversation.length, to)) conversation.add(record);
}
