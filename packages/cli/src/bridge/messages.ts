import { isDeepStrictEqual } from "node:util";
import { NonokaError } from "@nonoka/core";
import {
  DURATION,
  findInexactNumber,
  messageOf,
  own,
  parseDuration,
  parseExactJson,
  parseWithZod,
} from "@nonoka/core/internal";
import { z } from "zod";

export const PROTOCOL = 1;
export const MAX_LINE_BYTES = 32 * 1024 * 1024;

const id = z.union([z.string(), z.number()]).optional();
const object = z.record(z.string(), z.unknown());
const flag = z.boolean().optional();

const role = z.string().trim().min(1).optional();
const expiresIn = z
  .custom<string | number>((value) => Boolean(parseDuration(value)), `must be above 0: ${DURATION}`)
  .optional();
const whose = { owner: z.string().optional(), tenant: z.string().optional() };

const hostTool = z.strictObject({
  name: z.string(),
  description: z.string(),
  parameters: object.optional(),
  execution: z
    .strictObject({ readOnly: flag, idempotent: flag, exclusive: flag, mutatesWorkspace: flag, pagination: flag })
    .optional(),
  needsApproval: z
    .union([z.boolean(), z.strictObject({ by: role, reason: z.string().optional(), expiresIn })])
    .optional(),
  by: role,
  expiresIn,
});

const decision = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("approve"), args: object.optional() }),
  z.strictObject({ type: z.literal("reject"), reason: z.string().optional() }),
  z.strictObject({ type: z.literal("result"), result: z.unknown() }),
  z.strictObject({ type: z.literal("retry") }),
]);

const chat = z.strictObject({
  type: z.literal("chat"),
  id,
  agent: z.string().optional(),
  sessionId: z.string().optional(),
  ...whose,
  prompt: z.string().optional(),
  requestId: z.string().optional(),
  supersede: flag,
  tools: z.array(hostTool).optional(),
  results: object.optional(),
  // The runtime checks a receipt's fields.
  receipts: z.record(z.string(), object).optional(),
  decisions: z.record(z.string(), decision).optional(),
  decidedBy: z.string().optional(),
});

// A greeting may hold more, so that a later host learns that the version is wrong, not that a field is.
const hello = z.object({ type: z.literal("hello"), id, protocol: z.number() });
const cancel = z.strictObject({ type: z.literal("cancel"), id, sessionId: z.string().optional() });
const readMedia = z.strictObject({
  type: z.literal("read_media"),
  id,
  sessionId: z.string(),
  mediaId: z.string(),
  ...whose,
});
const message = z.discriminatedUnion("type", [hello, chat, cancel, readMedia], {
  error: 'must be an object whose type is "hello", "chat", "cancel" or "read_media"',
});

export type Chat = z.infer<typeof chat>;
export type ReadMedia = z.infer<typeof readMedia>;
export type Message = z.infer<typeof message>;

/** A line's JSON. Where `rounded` has a number that JavaScript has changed, `exact` has a string of its digits. */
export interface ParsedLine {
  exact: unknown;
  rounded: unknown;
}

/** Undefined for a blank line. */
export function parseLine(line: Buffer | undefined): ParsedLine | undefined {
  if (!line)
    throw new NonokaError("line_too_long", `A line may have at most ${MAX_LINE_BYTES} bytes. Shorten the result.`);
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(line);
    if (!text.trim()) return undefined;
    const rounded: unknown = JSON.parse(text);
    return { rounded, exact: findInexactNumber(text) ? parseExactJson(text) : rounded };
  } catch (cause) {
    throw new NonokaError("invalid_json", `A line must be one JSON object in UTF-8: ${messageOf(cause)}`, { cause });
  }
}

export async function checkMessage({ exact, rounded }: ParsedLine): Promise<Message> {
  const [kept, changed] = [await check(exact), exact === rounded ? undefined : await check(rounded)];
  if (kept.type !== "chat" || changed?.type !== "chat") return kept;
  for (const [id, decision] of Object.entries(kept.decisions ?? {})) {
    if (decision.type === "approve" && !isDeepStrictEqual(decision, own(changed.decisions ?? {}, id)))
      throw invalidMessage(`the args for "${id}" have a number that is too large to keep exactly. Send it as a string`);
  }
  // A schema's bounds, such as the largest 64-bit integer, have to stay numbers.
  return { ...kept, tools: changed.tools };
}

async function check(value: unknown): Promise<Message> {
  const parsed = await parseWithZod(message, value);
  if ("fault" in parsed) throw invalidMessage(parsed.fault);
  return parsed.value as Message;
}

export function invalidMessage(fault: string): NonokaError {
  return new NonokaError("invalid_message", `The message was refused: ${fault}.`);
}
