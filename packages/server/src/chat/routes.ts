import { type Agent, type Content, NonokaError } from "@nonoka/core";
import type { SessionInfo } from "@nonoka/runtime";
import type { z } from "zod";
import type { Principal } from "../access/callers.js";
import { agentNamed } from "../access/permissions.js";
import { locate, requireSession } from "../access/session-ids.js";
import { EVERYONE, type Route, route } from "../http/route.js";
import type { Api } from "../options.js";
import { resumeRun, startRun } from "../runs/requests.js";
import { findLast, startsRun } from "../sessions/records.js";
import { answer } from "./answers.js";
import { chatBody, readChatRequest } from "./request.js";
import { type ChatRun, chatReply } from "./stream.js";

export function chatRoutes(api: Api): Route[] {
  return [
    route({
      name: "chat",
      method: "post",
      path: "/agents/:agent/chat",
      summary: "Send a message or answer approvals, as the AI SDK's useChat does.",
      callers: EVERYONE,
      body: chatBody,
      // None of its numbers is read: they are the front end's own, or the history.
      keepsDigits: () => true,
      responses: { 200: ["A UI message stream.", "text/event-stream"] },
      async handle({ caller, param, body, ended, holdStream }) {
        const agent = agentNamed(api, caller, param("agent"));
        const request = readChatRequest(body.messages);
        holdStream();
        const run =
          "decisions" in request
            ? await answer(api, caller, await chatOf(api, caller, agent, body.id), request.decisions)
            : await send(api, caller, agent, body, request);
        return chatReply(api, caller, run, ended);
      },
    }),

    route({
      name: "rejoinChat",
      method: "get",
      path: "/agents/:agent/chat/:id/stream",
      summary: "Replay the reply under way from its start, and follow it.",
      callers: EVERYONE,
      responses: { 200: ["A UI message stream.", "text/event-stream"], 204: ["No run is under way."] },
      async handle({ caller, param, ended, holdStream }) {
        const agent = agentNamed(api, caller, param("agent"));
        const { session } = await locate(api, caller, param("id"));
        if (session?.status !== "running" || session.agent !== agent.name) return { status: 204 };
        holdStream();
        const start = await findLast(api, session, session.length, startsRun);
        return chatReply(api, caller, { session, start, after: start }, ended);
      },
    }),
  ];
}

async function chatOf(api: Api, caller: Principal, { name }: Agent, id: string): Promise<SessionInfo> {
  const session = await requireSession(api, caller, id);
  if (session.agent === name) return session;
  throw new NonokaError("agent_mismatch", `Chat "${id}" belongs to agent "${session.agent}", not "${name}".`);
}

/** A message's id is its requestId, so one that is sent twice is answered twice and run once. */
async function send(
  api: Api,
  caller: Principal,
  agent: Agent,
  { id, trigger, supersede }: z.infer<typeof chatBody>,
  { messageId, prompt }: { messageId: string; prompt: Content },
): Promise<ChatRun> {
  const options = { sessionId: id, requestId: `message:${messageId}`, metadata: { messageId }, supersede };
  const { sessionId, run } = await startRun(api, caller, agent, { prompt }, options);
  const session = await requireSession(api, caller, sessionId);
  const start = await findLast(
    api,
    session,
    session.length,
    (record) => startsRun(record) && record.prompt?.metadata?.messageId === messageId,
  );
  const whole = { session, start, after: start };
  if (!("status" in run)) {
    if (start > run.after) return { ...whole, after: run.after, events: run.events };
    // The message's run had been interrupted, and the client has none of it.
    run.events?.cancel().catch(() => {});
  } else if (trigger === "regenerate-message" && run.status === "failed") {
    const isLatest = start === (await findLast(api, session, session.length, startsRun));
    const retry = isLatest && (await resumeRun(api, caller, session, {})).run;
    if (retry && !("status" in retry)) retry.events?.cancel().catch(() => {});
  }
  return whole;
}
