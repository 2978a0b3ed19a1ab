import { z } from "zod";
import { agentNamed } from "../access/permissions.js";
import { describeError } from "../http/errors.js";
import { wholeNumber } from "../http/input.js";
import { type Call, EVERYONE, type Frame, type Route, route } from "../http/route.js";
import type { Api } from "../options.js";
import { addUnsent } from "./add-messages.js";
import { answer } from "./answers.js";
import { type Chat, readFrom, sessionOf } from "./chat.js";
import { historyOf, updatesOf } from "./history.js";
import { answersOf, chatBody, type Listed, lastReplyIn, listOf } from "./request.js";
import { say } from "./say.js";
import { chatReply } from "./stream.js";

const chatPage = z.object({
  messages: z.array(
    z.looseObject({ id: z.string(), role: z.enum(["user", "assistant"]), parts: z.array(z.looseObject({})) }),
  ),
  before: z.int().optional().describe("Present if there are earlier messages."),
});

export function chatRoutes(api: Api): Route[] {
  const chatOf = ({ caller, param }: Call, id = param("id")): Chat => ({
    api,
    caller,
    agent: agentNamed(api, caller, param("agent")),
    id,
  });
  return [
    route({
      name: "chat",
      method: "post",
      path: "/agents/:agent/chat",
      summary: "Send, edit or regenerate a message, or answer approvals and tools, as the AI SDK's useChat does.",
      callers: EVERYONE,
      body: chatBody,
      // A large number in a tool's output becomes a string of its digits. The body's other numbers belong to the front
      // end or the history, and are no reason to refuse it.
      keepsDigits: () => true,
      responses: { 200: ["A UI message stream.", "text/event-stream"] },
      async handle(call) {
        const { body, ended, holdStream } = call;
        const chat = chatOf(call, body.id);
        const list = listOf(body);
        holdStream();
        const continued = list.find(({ id }) => id === body.messageId) ?? (list.at(-1) as Listed);
        // So that of two messages sent at once, the second finds the first in the journal.
        const inTurn = <T>(work: () => Promise<T>): Promise<T> =>
          api.limiter.inTurn(JSON.stringify([chat.caller.key, chat.id]), work);
        if (continued.role !== "user" && body.trigger !== "regenerate-message") {
          const holder = answersOf(continued).size > 0 ? continued : (lastReplyIn(list) ?? continued);
          await inTurn(() => addUnsent(chat, list, holder));
          return chatReply(await answer(chat, holder, holder === continued), ended);
        }
        return chatReply(await inTurn(() => say(chat, body, list, ended)), ended);
      },
    }),

    route({
      name: "getChat",
      method: "get",
      path: "/agents/:agent/chat/:id",
      summary: "Give a chat's history as UI messages, with its pending calls. A chat that has yet to begin has none.",
      callers: EVERYONE,
      query: z.strictObject({
        before: wholeNumber(1).optional().describe("A page's before, to get the messages before that page."),
      }),
      responses: { 200: ["The last 4 MB or so.", chatPage] },
      handle: async (call) => ({ status: 200, json: await historyOf(chatOf(call), call, call.query.before) }),
    }),

    route({
      name: "rejoinChat",
      method: "get",
      path: "/agents/:agent/chat/:id/stream",
      summary: "Replay the latest reply from its start, and follow it if it is under way.",
      callers: EVERYONE,
      responses: { 200: ["A UI message stream.", "text/event-stream"], 204: ["The chat has no reply."] },
      async handle(call) {
        const given = chatOf(call);
        const session = await sessionOf(given);
        const chat = session && (await call.inTurn(() => readFrom(given, session, session.length)));
        const reply = chat?.conversation.current;
        if (!chat || !reply || !chat.conversation.shown.includes(reply)) return { status: 204 };
        call.holdStream();
        return chatReply({ chat, subject: { reply, after: -1 }, length: chat.session.length }, call.ended);
      },
    }),

    route({
      name: "followChat",
      method: "get",
      path: "/agents/:agent/chat/:id/updates",
      summary: "Give a chat's history, and then each change to it. followChat() from @nonoka/server/chat reads it.",
      callers: EVERYONE,
      responses: {
        200: [
          "Each event has keep and messages: the first keep messages stay, and these follow them.",
          "text/event-stream",
        ],
      },
      async handle(call) {
        const chat = chatOf(call);
        const session = await sessionOf(chat);
        call.holdStream();
        async function* frames(): AsyncGenerator<Frame> {
          for await (const update of updatesOf(chat, call, session)) yield { data: JSON.stringify(update) };
        }
        return {
          frames: frames(),
          onError: (error) => ({ event: "failure", data: JSON.stringify({ error: describeError(error) }) }),
        };
      },
    }),
  ];
}
