import { type Decision, type JsonObject, receipt } from "@nonoka/core";
import { z } from "zod";
import { atMost } from "../http/input.js";
import {
  awaitedEvents,
  chosenId,
  paradigm,
  pendingCall,
  runStatus,
  termination,
  usage,
  wakeAt,
} from "../sessions/schemas.js";

const fields = z.record(z.string(), z.unknown());
const nonBlank = z.string().regex(/\S/, "It must not be blank");

export const webUrl = z.url({ protocol: /^https?$/ });

const mediaPart = z
  .strictObject({
    type: z.enum(["image", "file"]),
    mediaType: z.string().min(1),
    data: z.base64().optional(),
    url: webUrl.optional(),
    filename: z.string().optional(),
  })
  .refine(({ data, url }) => (data === undefined) !== (url === undefined), {
    path: ["data"],
    message: "Give either data or url",
  });

const part = z.discriminatedUnion("type", [z.strictObject({ type: z.literal("text"), text: z.string() }), mediaPart]);

const content = atMost(1000, z.union([nonBlank, z.array(part).min(1)], "It must be text, or a list of parts"));

export const wait = z.boolean().default(false).describe("Answer with the result, once the run ends, pauses or waits.");

export const metadata = fields.transform((parsed) => parsed as JsonObject).optional();

export const idempotencyKey = z.object({
  "idempotency-key": z.string().min(1).max(255).optional().describe("A repeat with the same key does nothing twice."),
});

export const startBody = z
  .strictObject({
    prompt: content.optional(),
    plan: fields.optional().describe("{ objective, steps: [{ id, tool, args }] }, in place of a prompt."),
    reflective: z.boolean().optional().describe("Have the agent's reflection judge each answer."),
    sessionId: chosenId.optional().describe("The session to add the run to, which is created if need be."),
    supersede: z.boolean().optional().describe("Close the open calls of a paused or interrupted run."),
    metadata: metadata.describe("Stored with the prompt."),
    wait,
  })
  .refine(({ prompt, plan }) => (prompt === undefined) !== (plan === undefined), {
    path: ["prompt"],
    message: "Give either a prompt or a plan",
  })
  .refine(({ plan, reflective, metadata }) => !plan || !(reflective || metadata), {
    path: ["plan"],
    message: "A plan takes neither reflective nor metadata",
  });

export const messageBody = z.strictObject({
  sessionId: chosenId.describe("The session to send it to, which is created if need be."),
  content,
  when: z
    .enum(["next_turn", "after_run"])
    .optional()
    .describe("When a run that is under way lets it in. next_turn by default."),
  metadata: metadata.describe("Stored with the message."),
});

export const messageReceipt = z.object({
  sessionId: z.string(),
  duplicate: z.boolean().describe("A message with this Idempotency-Key had come before."),
  after: z.int().describe("Pass it to the events route, with until=never, to follow what comes of the message."),
});

// Checked as one, so that a long list of wrong items is one fault.
const paths = z
  .array(z.unknown().meta({ type: "string" }))
  .refine((items) => items.every((item) => typeof item === "string"), "It must be a list of paths")
  .transform((items) => items as string[])
  .optional();
const receiptFields = z.strictObject({
  result: z.unknown().optional(),
  exitCode: z.int().optional(),
  truncated: z.boolean().optional(),
  failed: z.boolean().optional(),
  workspace: z
    .strictObject({
      root: z.string(),
      beforeDigest: z.string(),
      afterDigest: z.string(),
      created: paths,
      modified: paths,
      deleted: paths,
    })
    .optional(),
});

const decision = z
  .discriminatedUnion("type", [
    z.strictObject({ type: z.literal("approve"), args: fields.optional() }),
    z.strictObject({ type: z.literal("reject"), reason: z.string().optional() }),
    z.strictObject({ type: z.literal("retry") }),
    z
      .strictObject({ type: z.literal("result"), result: z.unknown().optional(), receipt: receiptFields.optional() })
      .refine((given) => (given.result === undefined) !== (given.receipt === undefined), {
        path: ["result"],
        message: "Give either a result or a receipt",
      }),
  ])
  .meta({ id: "Decision" })
  .transform((given): Decision => {
    if (given.type !== "result") return given;
    return { type: "result", result: given.receipt ? receipt(given.receipt) : given.result };
  });

export const resumeBody = z.strictObject({
  decisions: atMost(10_000, z.record(z.string(), decision))
    .default({})
    .describe("By pending id. All are committed, or none."),
  wait,
});

export const accepted = z
  .object({
    sessionId: z.string(),
    status: z.literal("running"),
    after: z.int().describe("Pass it to the events route to follow just what this request set off."),
  })
  .meta({ id: "Accepted" });

const source = z
  .object({
    url: z.string().optional().describe("As the vendor gave it, of any scheme."),
    title: z.string().optional(),
  })
  .meta({ id: "Source" });

const vendorToolUse = z.object({ name: z.string(), input: z.unknown().optional() }).meta({ id: "VendorToolUse" });

export const runResult = z
  .looseObject({
    sessionId: z.string(),
    status: runStatus.exclude(["running"]),
    paradigm,
    usage: usage.optional(),
    data: z.unknown().optional(),
    sources: z.array(source).optional().describe("What the answer cites."),
    vendorTools: z
      .array(vendorToolUse)
      .optional()
      .describe("The tools that the model's vendor ran, such as web search."),
    pending: z.array(pendingCall).optional(),
    wakeAt,
    events: awaitedEvents,
    termination: termination.optional(),
    final: z.literal(true).optional().describe("It has failed and been undone, so it cannot be resumed."),
  })
  .meta({ id: "Result" });
