import { z } from "zod";
import { metadata, wait } from "../runs/schemas.js";
import { chosenId, runStatus } from "../sessions/schemas.js";

export const workflowBody = z.strictObject({
  input: z.unknown().optional().describe("It must fit the inputSchema that listAgents gives for the workflow."),
  sessionId: chosenId.optional().describe("A second start with the same id and input is the same run."),
  supersede: z.boolean().optional().describe("Start anew, and cancel the session's run if it is unfinished."),
  metadata: metadata.describe("Stored with the run."),
  wait,
});

export const eventBody = z.strictObject({
  name: z
    .string()
    .min(1)
    .max(200)
    .describe('One of the server\'s events, such as "paid", or "paid:7" for one subject.'),
  data: z.unknown().default({}).describe("It must fit the event's schema."),
  id: z.string().min(1).max(1000).optional().describe("A second event with this id is ignored."),
});

export const eventList = z.object({
  events: z.array(
    z.object({
      name: z.string(),
      dataSchema: z.looseObject({}).optional().describe("JSON Schema. Absent if JSON cannot express it."),
    }),
  ),
});

export const eventReceipt = z
  .object({
    sessionId: z.string(),
    duplicate: z.boolean().describe("An event with its id had come before, and this one was ignored."),
    status: runStatus.optional().describe("The session's when the event came. Absent if it does not exist yet."),
  })
  .meta({ id: "EventReceipt" });
