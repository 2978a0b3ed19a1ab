import { z } from "zod";
import { MAX_CHOSEN_ID } from "../access/session-ids.js";

export const chosenId = z
  .string()
  .min(1)
  // A stored id is longer by its caller's prefix.
  .refine((id) => id.replace(/^[\da-f]{32}\./, "").length <= MAX_CHOSEN_ID, {
    message: `It must have at most ${MAX_CHOSEN_ID} characters`,
    abort: true,
  })
  .refine(
    (id) => /^\P{C}+$/u.test(id) && !/^\.\.?$/.test(id),
    'It must not be "." or "..", or have control characters',
  );

export const runStatus = z.enum(["running", "paused", "waiting", "completed", "failed", "cancelled"]);
export const paradigm = z.enum(["react", "plan", "reflective", "workflow"]);
export const wakeAt = z.number().optional().describe("When it next needs a worker, in milliseconds since 1970.");
export const awaitedEvents = z.array(z.string()).optional().describe("The first hundred names that it waits for.");
export const termination = z.object({ reason: z.string(), message: z.string() }).meta({ id: "Termination" });

export const usage = z
  .looseObject({
    inputTokens: z.number(),
    outputTokens: z.number(),
    modelCalls: z.int(),
    costUsd: z.number().nullable(),
  })
  .meta({ id: "Usage" });

export const pendingCall = z
  .looseObject({
    id: z.string().describe("What a decision answers."),
    kind: z.enum(["approval", "external", "in_doubt"]),
    tool: z.string(),
    callId: z.string(),
    by: z.string().optional().describe('Who may answer: a staff role, or "owner". Any of the staff if it is absent.'),
    args: z.unknown().optional().describe("A customer gets them only for a call that is theirs to answer."),
    isQuestion: z.literal(true).optional().describe("The user's next message answers it."),
    idempotencyKey: z.string().optional(),
    agent: z.string().optional(),
    path: z.array(z.string()).optional(),
    step: z.string().optional().describe("The id of its step in a plan, or its key in a workflow."),
    expiresAt: z.number().optional().describe("From this time on it cannot be answered."),
    reason: z.string().optional(),
  })
  .meta({ id: "PendingCall" });

const described = {
  id: z.string(),
  agent: z.string(),
  owner: z.string().optional(),
  tenant: z.string().optional(),
  title: z.string(),
  status: runStatus,
  interrupted: z.boolean().describe("It is running, and no process holds it now."),
  paradigm,
  createdAt: z.number(),
  updatedAt: z.number(),
  length: z.int().describe("How many records it has."),
  keptMessages: z.int().optional().describe("How many messages the model has yet to see."),
  usage: usage.optional(),
  wakeAt,
};

export const sessionInfo = z
  .looseObject({ ...described, pending: z.int(), reason: z.string().optional() })
  .meta({ id: "SessionInfo" });

export const sessionView = z
  .looseObject({
    ...described,
    pending: z.array(pendingCall),
    activeAgent: z.string().describe("The agent that has the conversation."),
    events: awaitedEvents,
    input: z.unknown().optional().describe("A workflow's."),
    output: z.unknown().optional().describe("A workflow's result, once it has completed."),
    answer: z.string().optional(),
    termination: termination.optional(),
    plan: z.unknown().optional(),
    messages: z.array(z.looseObject({ role: z.enum(["user", "assistant", "tool"]) })).optional(),
    earlierMessages: z.int().optional().describe("How many messages come before these, if any."),
  })
  .meta({ id: "Session" });

export const record = z.looseObject({ type: z.string(), seq: z.int(), at: z.number() }).meta({ id: "Record" });
