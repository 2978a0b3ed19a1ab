import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type Content, type JsonObject, NonokaError, type UserMessage } from "@nonoka/core";
import { JOURNAL_FORMAT, type RequestDigests } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { digest } from "../journal/digest.js";
import { peekInbox, post } from "../journal/inbox.js";
import { acquireLease, sessionBusy } from "../journal/lease.js";
import type { MessageNews } from "../journal/news.js";
import { loadSession } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import { digestOfRequest } from "../programs/contract/program.js";
import { promptRequest } from "../programs/react/prompt-request.js";
import { assertName, assertOptions, findRow, type Ownership, requireRow, sessionNotFound } from "./access.js";
import { assertAgent, assertMayEnter } from "./admit.js";
import type { EntryOptions } from "./entry.js";
import { assertOpen, type Environment, ownTime, tellHolder } from "./environment.js";
import { followUp } from "./follow-up.js";
import { preflight } from "./preflight.js";
import { assertNotDeleted, requestConflict } from "./requests.js";
import { type RunResult, runResult } from "./result.js";
import { wakeEntry } from "./resume.js";
import { visit } from "./visit.js";

export interface SendOptions extends Ownership, Pick<EntryOptions, "deps" | "suspend"> {
  /** `next_turn`, the default: a run that is under way sees it before its next model call. `after_run`: it starts the next run. */
  when?: "next_turn" | "after_run" | undefined;
  /** Makes it safe to send again: a second message with this id is ignored. */
  requestId?: string | undefined;
  /** Stored on the message. */
  metadata?: JsonObject | undefined;
  /** The `seq` of a `message_received`. If the model has yet to see that message, this one takes its place, and that of those after it. */
  replaces?: number | undefined;
  /** With false, it is never taken for the answer to a question. */
  mayAnswerQuestion?: boolean | undefined;
}

export interface SendResult<Data = string> {
  sessionId: string;
  /** A message with its `requestId` had come before, and this one was ignored. */
  duplicate: boolean;
  /** Waits until the session has come to rest, with no message left that would start a run, and gives its latest run's result. */
  result(): Promise<RunResult<Data>>;
}

const MAX_KEPT_MESSAGES = 100;
const CREATE_POLL_MS = 10;

/** Once it resolves, the message survives a power cut. A Runner's messages to one session keep the order of the calls. */
export function send(
  env: Environment,
  agent: Agent,
  sessionId: string,
  content: Content,
  options: SendOptions,
): Promise<SendResult<unknown>> {
  assertOpen(env);
  assertAgent(agent);
  const news = checked(env, agent, content, options);
  const sent = (env.sends.get(sessionId) ?? Promise.resolve()).then(() =>
    deliver(env, agent, sessionId, news, options),
  );
  const forget = (): unknown => env.sends.get(sessionId) === done && env.sends.delete(sessionId);
  const done: Promise<unknown> = sent.then(forget, forget);
  env.sends.set(sessionId, done);
  return sent;
}

type Unaddressed = Omit<MessageNews, "to">;

function checked(env: Environment, agent: Agent, content: Content, options: SendOptions): Unaddressed {
  assertOptions("send", options, ["deps", "suspend", "when", "requestId", "metadata", "mayAnswerQuestion", "replaces"]);
  const { when = "next_turn", requestId, metadata, replaces } = options;
  if (when !== "next_turn" && when !== "after_run")
    throw new NonokaError("invalid_argument", `The "when" of send must be "next_turn" or "after_run".`);
  if (replaces !== undefined && !Number.isInteger(replaces))
    throw new NonokaError("invalid_argument", "replaces must be the seq of a message_received.");
  if (requestId !== undefined) assertName("A requestId", requestId, 1000);
  const task = promptRequest(agent.reflection ? "reflective" : "react", content, metadata);
  preflight(env, agent, task);
  return {
    type: "message",
    message: task.prompt as UserMessage,
    afterRun: when === "after_run" || undefined,
    request: requestId === undefined ? undefined : { key: digest(requestId), digest: digestOfRequest(task) },
    replaces,
    at: ownTime(env),
  };
}

async function deliver(
  env: Environment,
  agent: Agent,
  givenId: string,
  news: Unaddressed,
  options: SendOptions,
): Promise<SendResult<unknown>> {
  const { when: _, requestId, metadata: __, replaces: ___, mayAnswerQuestion = true, ...runOptions } = options;
  const row = (await findRow(env, givenId, options)) ?? (await createSession(env, agent, givenId, news, options));
  assertMayEnter({ agent, options }, row, row.agent);
  const { id: sessionId, createdAt, owner, tenant, length, keptMessages = 0 } = row;
  const seenLength = mayAnswerQuestion && !news.afterRun ? length : undefined;
  const limits = {
    id: news.request && `message-${news.request.key}`,
    maxUnread: Math.max(MAX_KEPT_MESSAGES - keptMessages, 0),
  };
  const outcome = await post(env.store, sessionId, { ...news, seenLength, to: { createdAt, owner, tenant } }, limits);
  if (outcome === "no_session") throw sessionNotFound(givenId);
  if (outcome === "full")
    throw new NonokaError(
      "inbox_full",
      `Session "${sessionId}" has ${MAX_KEPT_MESSAGES} messages or events that it has yet to take in. Send this one again later.`,
    );
  const duplicate = outcome === "duplicate";
  if (duplicate && news.request && (await differs(env, row, news.request))) throw requestConflict(requestId, sessionId);

  tellHolder(env, sessionId);
  const isOnlyStored = options.suspend?.aborted;
  const entry = {
    ...wakeEntry(env, agent, sessionId),
    options: isOnlyStored ? { ...runOptions, suspend: undefined } : runOptions,
  };
  if (!isOnlyStored) void followUp(env, entry);

  async function result(): Promise<RunResult<unknown>> {
    // Somebody is waiting now.
    const keepAlive = setInterval(() => {}, 60_000);
    try {
      for (;;) {
        await followUp(env, entry);
        assertOpen(env);
        const session = await visit(env, row, (reads) => loadSession(reads, sessionId));
        if (session.length === 0) throw sessionNotFound(sessionId);
        if (session.root.run.status !== "running") return await runResult(env, agent, session);
      }
    } finally {
      clearInterval(keepAlive);
    }
  }
  return Object.defineProperty({ sessionId, duplicate, result }, "result", { enumerable: false });
}

export async function unreadMessages(env: Environment, sessionId: string, whose: Ownership): Promise<UserMessage[]> {
  const { id } = await requireRow(env, sessionId, whose);
  return (await peekInbox(env.reads, id)).flatMap((news) => (news.type === "message" ? news.message : []));
}

/** With no run, so that its first message comes in like any other. */
async function createSession(
  env: Environment,
  { name }: Agent,
  sessionId: string,
  { request }: Unaddressed,
  options: SendOptions,
): Promise<SessionRow> {
  const deadline = performance.now() + env.leaseMs;
  while (!(await env.reads.describe(sessionId))) {
    const lease = await acquireLease(env.store, sessionId, env.leaseMs);
    if (!lease && performance.now() > deadline) throw sessionBusy(sessionId);
    if (!lease) {
      // Another process is creating it.
      await sleep(CREATE_POLL_MS);
      continue;
    }
    const journal = new Journal(env, lease);
    try {
      if (lease.length > 0) break;
      if (request) assertNotDeleted(lease.tombstone, request, options.requestId, sessionId);
      await journal.load();
      const whose = { owner: options.owner, tenant: options.tenant ?? undefined };
      journal.stage({ type: "session_created", format: JOURNAL_FORMAT, nonce: randomUUID(), agent: name, ...whose });
      await journal.commitAndRelease();
    } finally {
      await journal.close();
    }
  }
  return requireRow(env, sessionId, options);
}

/** Whether the message that first had this key said something else. It is in the inbox or, after that, in the journal. */
async function differs(env: Environment, row: SessionRow, { key, digest: asked }: RequestDigests): Promise<boolean> {
  const unread = (await peekInbox(env.reads, row.id)).flatMap((each) => ("request" in each && each.request) || []);
  const first =
    unread.find((request) => request.key === key) ??
    (await visit(env, row, (reads) => loadSession(reads, row.id))).requests[key];
  return first !== undefined && first.digest !== asked;
}
