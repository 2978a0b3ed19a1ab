import type { Content, ContentPart, Decision } from "@nonoka/core";
import { z } from "zod";
import { HttpError } from "../http/errors.js";
import { atMost, validate } from "../http/input.js";
import { webUrl } from "../runs/schemas.js";
import { chosenId } from "../sessions/schemas.js";

/** Not strict: a front end may add fields of its own. */
export const chatBody = z.object({
  id: chosenId.describe("The chat's id, which names its session."),
  messages: z.array(z.unknown()).min(1).describe("UI messages. Only the last is read: the journal has the history."),
  trigger: z.enum(["submit-message", "regenerate-message"]).optional(),
  supersede: z.boolean().optional().describe("Let a new message close the open calls of a paused run."),
});

const message = z.object({
  id: z.string().min(1).max(255),
  role: z.enum(["user", "assistant"]),
  parts: atMost(20_000, z.array(z.looseObject({ type: z.string() }))),
});

const DATA_URL = /^data:[^,]*;base64,/;

const userPart = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({
    type: z.literal("file"),
    mediaType: z.string().min(1),
    filename: z.string().optional(),
    url: z.union([z.string().regex(DATA_URL), webUrl], "It must be an http, https or base64 data URL"),
  }),
]);

const answeredPart = z.object({
  approval: z.object({ id: z.string(), approved: z.boolean(), reason: z.string().optional() }),
});

export type ChatRequest = { messageId: string; prompt: Content } | { decisions: Record<string, Decision> };

/** All that is taken from the client: a new user message, or its answers to approvals. */
export function readChatRequest(messages: readonly unknown[]): ChatRequest {
  const path = ["messages", messages.length - 1];
  const { id, role, parts } = validate(message, messages.at(-1), "body", path);
  const read = <T>(schema: z.ZodType<T>, index: number): T =>
    validate(schema, parts[index], "body", [...path, "parts", index]);

  if (role === "user") {
    const content = parts.flatMap(({ type }, index) => (type.startsWith("data-") ? [] : toPart(read(userPart, index))));
    const [first] = content;
    return { messageId: id, prompt: content.length === 1 && first?.type === "text" ? first.text : content };
  }
  const answers = parts.flatMap(({ state }, index) =>
    state === "approval-responded" ? read(answeredPart, index).approval : [],
  );
  if (answers.length === 0) {
    const fault = "The last message must be the user's, or answer an approval.";
    throw new HttpError("invalid_request", fault, { field: path.join(".") });
  }
  const entries = answers.map(({ id, approved, reason }): [string, Decision] => [
    id,
    approved ? { type: "approve" } : { type: "reject", reason },
  ]);
  return { decisions: Object.fromEntries(entries) };
}

function toPart(part: z.infer<typeof userPart>): ContentPart {
  if (part.type === "text") return part;
  const { mediaType, filename, url } = part;
  const source = DATA_URL.test(url) ? { data: url.replace(DATA_URL, "") } : { url };
  return { type: mediaType.startsWith("image/") ? "image" : "file", mediaType, filename, ...source };
}
