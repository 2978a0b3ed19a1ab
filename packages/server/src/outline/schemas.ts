import { z } from "zod";

const period = z.object({ start: z.number(), end: z.number() });

export const row = z
  .object({
    id: z.string(),
    kind: z.string().describe('The kind of its span in the trace, or "ending" for how a run ended.'),
    name: z.string(),
    status: z.string().optional(),
    seq: z.int().describe("The record that it begins at."),
    start: z.number(),
    end: z.number().optional(),
    workMs: z.number().describe("Its duration, without the time in which no process was at work."),
    thread: z.string().describe('The id of the call that started its sub-agent, or "" for the root.'),
    depth: z.int().describe("How many rows it is part of."),
    nesting: z.int().describe("How many calls it is part of."),
    isStep: z.literal(true).optional().describe("It is a step of a workflow."),
    wait: z.looseObject({ kind: z.string(), start: z.number(), end: z.number().optional() }).optional(),
    details: z.looseObject({}),
    cut: z.record(z.string(), z.int()).optional().describe("The whole length of each detail that has only its start."),
  })
  .meta({ id: "OutlineRow" });

export const timeAxis = period.extend({
  workMs: z.number(),
  folds: z.array(period).describe("The long periods in which no process was at work."),
});

export const outlinePage = z.object({
  length: z.int().describe("How many records it reflects."),
  total: z.int().describe("How many rows the session has."),
  from: z.int().describe("How many rows come before these."),
  rows: z.array(row),
  axis: timeAxis,
});

export const overview = z.object({
  activeAgent: z.string().optional().describe("The agent that the conversation was last handed to."),
  plans: z.array(row).describe("The last 50 runs of a plan."),
  failures: z.object({ count: z.int(), last: row.optional() }),
  waits: z.object({ count: z.int(), first: z.array(row) }).describe("The steps that wait for a time or an event."),
  messages: z
    .array(z.object({ status: z.enum(["sent", "queued"]), afterRun: z.boolean().optional(), text: z.string() }))
    .describe("Those that the model has yet to see. A sent one is in the inbox, and a queued one in the journal."),
});

export const planGraph = z.object({
  layers: z.array(
    z.array(
      z.object({
        id: z.string(),
        tool: z.string(),
        needs: z.array(z.string()),
        status: z.enum(["ok", "failed", "skipped", "running", "waiting", "stopped", "not_started"]),
      }),
    ),
  ),
});

export const planStep = z.object({
  planned: z.unknown().optional().describe("Its arguments, with their references to other steps."),
  call: row.optional().describe("Its latest. A resume tries a failed step again with a new call."),
});
