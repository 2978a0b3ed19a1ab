import { type Agent, type Capability, defineAgent, receipt, tool } from "@nonoka/core";
import type { Airline } from "./airline.js";
import type { KillPoint, Settlement } from "./jobs.js";
import { type Conversation, callsOf, isWrite } from "./recordings.js";

/** The other writes have no `recover`, so a person settles them. */
const RECOVERABLE = ["book_reservation", "cancel_reservation", "update_reservation_baggages"];

export interface Desk {
  airline: Airline;
  /** Never resolves if the process is to be killed here. */
  reach(write: number, point: KillPoint): Promise<void>;
  /** Asks the ledger whether a call in doubt happened, and gives its result if it did. */
  settle(by: Settlement["by"], idempotencyKey: string): ToolResult | undefined;
}

export type ToolResult = ReturnType<typeof toolResult>;

/** The airline's "Error: …" is an answer, after which the model may ask again. */
export function toolResult(text: string) {
  return text.startsWith("Error: ") ? receipt({ failed: true, result: text }) : text;
}

export function supportAgent(conversation: Conversation, desk: Desk): Agent {
  const names = new Set(callsOf(conversation).map((call) => call.tool));
  return defineAgent({
    name: "support",
    model: `recorded/${conversation.id}`,
    systemPrompt: conversation.system,
    tools: [...names].map((name) => (isWrite(name) ? writeTool(name, desk) : readTool(name, desk))),
    // Some recorded runs have more replies than the default of 10.
    maxTurns: 50,
    // One recorded model does loop, and the warning that it would get is not in its recording.
    loopDetection: false,
  });
}

function readTool(name: string, { airline }: Desk): Capability {
  return tool({
    name,
    description: name,
    parameters: { type: "object" },
    execution: { readOnly: true },
    run: (args) => toolResult(airline.read(name, args)),
  });
}

function writeTool(name: string, { airline, reach, settle }: Desk): Capability {
  return tool({
    name,
    description: name,
    parameters: { type: "object" },
    async run(args, { idempotencyKey }) {
      const write = airline.ledger().length;
      await reach(write, "before effect");
      const result = airline.write(name, args, idempotencyKey);
      await reach(write, "after effect");
      return toolResult(result);
    },
    ...(RECOVERABLE.includes(name) && {
      recover(_, { idempotencyKey }) {
        const result = settle("recover", idempotencyKey);
        return result === undefined ? { outcome: "not_done" } : { outcome: "done", result };
      },
    }),
  });
}
