import { type Content, type Decision, receipt } from "@nonoka/core";
import { z } from "zod";
import { atMost, validate } from "../http/input.js";
import { chosenId } from "../sessions/schemas.js";
import type { Chat } from "./chat.js";
import { contentOfFile, filePart } from "./files.js";

const listed = z.object({
  id: z.string().min(1).max(255),
  role: z.enum(["user", "assistant"]),
  parts: z.unknown(),
  metadata: z
    .object({
      seq: z.int().optional(),
      loaded: z.string().max(40).optional(),
      mayAnswerQuestion: z.boolean().optional(),
    })
    .optional()
    .catch(undefined),
});

/** Not strict: a front end may add fields of its own. */
export const chatBody = z.object({
  id: chosenId.describe("The chat's id, which names its session."),
  messages: z
    .array(z.unknown())
    .min(1)
    .describe("UI messages. Their ids say what the page has. Only new messages and answers are read."),
  trigger: z.enum(["submit-message", "regenerate-message"]).optional(),
  messageId: z.string().nullish().describe("The message that has been edited, or that holds answers."),
  supersede: z
    .boolean()
    .optional()
    .describe("Have a new message cancel an unfinished run, and not wait for its next turn."),
});

export type ChatBody = z.infer<typeof chatBody>;

/** A message in the page's list, whose parts have yet to be checked. */
export type Listed = z.infer<typeof listed> & { index: number };

const parts = atMost(20_000, z.array(z.looseObject({ type: z.string() })));
const userPart = z.discriminatedUnion("type", [z.object({ type: z.literal("text"), text: z.string() }), filePart]);
const approvalPart = z.object({
  approval: z.object({ id: z.string(), approved: z.boolean(), reason: z.string().optional() }),
});
const outputPart = z.object({
  toolCallId: z.string(),
  output: z.unknown().optional(),
  errorText: z.string().optional(),
});

/** The last must be a message. Anything before it that is none, such as a system prompt, is passed over. */
export function listOf({ messages }: ChatBody): Listed[] {
  const last = messages.length - 1;
  return messages.flatMap((message, index) => {
    const data =
      index === last ? validate(listed, message, "body", ["messages", last]) : listed.safeParse(message).data;
    return data ? { ...data, index } : [];
  });
}

/** The last assistant message that has any parts, which is where answers are looked for. */
export function lastReplyIn(list: readonly Listed[]): Listed | undefined {
  return list.findLast(({ role, parts }) => role === "assistant" && Array.isArray(parts) && parts.length > 0);
}

export async function contentOf(chat: Chat, message: Listed): Promise<Content> {
  const given = partsOf(message).flatMap(({ type, read }) => (type.startsWith("data-") ? [] : read(userPart)));
  const content = await Promise.all(given.map((part) => (part.type === "text" ? part : contentOfFile(chat, part))));
  const [first] = content;
  return content.length === 1 && first?.type === "text" ? first.text : content;
}

/** By an approval's id, or by the id of a call that the page has run. */
export function answersOf(message: Listed): Map<string, Decision> {
  const answers = new Map<string, Decision>();
  for (const { state, providerExecuted, read } of partsOf(message)) {
    if (state === "approval-responded") {
      const { id, approved, reason } = read(approvalPart).approval;
      answers.set(id, approved ? { type: "approve" } : { type: "reject", reason });
    } else if ((state === "output-available" || state === "output-error") && !providerExecuted) {
      const { toolCallId, output, errorText = "The tool failed." } = read(outputPart);
      answers.set(toolCallId, {
        type: "result",
        result: state === "output-error" ? receipt({ failed: true, result: errorText }) : output,
      });
    }
  }
  return answers;
}

type Part = { type: string; read: <T>(schema: z.ZodType<T>) => T } & Record<string, unknown>;

function partsOf(message: Listed): Part[] {
  const path = ["messages", message.index, "parts"];
  return validate(parts, message.parts, "body", path).map((part, index) => ({
    ...part,
    read: (schema) => validate(schema, part, "body", [...path, index]),
  }));
}

/** The position at which one of the server's replies began, which its id ends with. */
export function positionOf({ id, role }: Listed, sessionId: string): number | undefined {
  const position =
    role === "assistant" && id.startsWith(`${sessionId}:`) ? Number(id.slice(sessionId.length + 1)) : Number.NaN;
  return Number.isSafeInteger(position) ? position : undefined;
}
