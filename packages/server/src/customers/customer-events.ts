import type { AssistantMessage, JournalRecord, RunEvent, ToolOutput, UserMessage } from "@nonoka/core";
import { answerOf, type CallRecord, sourcesOf, toolCallsOf } from "@nonoka/core/internal";
import type { Audience } from "./audience.js";
import { terminationFor } from "./customer-views.js";

/** An event of the same type as the journal's, with only some of its fields. */
export type CustomerEvent = { type: RunEvent["type"]; seq?: number } & Record<string, unknown>;

/**
 * A session's events as its customer gets them. Each is built field by field, so a new type of record or a new field is
 * kept from customers until it is added here.
 */
export class CustomerEvents {
  readonly #audience: Audience;
  /** The calls of the conversation, and any other that has had to wait. */
  readonly #calls = new Set<string>();
  #answer: AssistantMessage | undefined;

  constructor(audience: Audience) {
    this.#audience = audience;
  }

  *of(given: RunEvent): Generator<CustomerEvent> {
    for (const event of this.#audience.hears(given)) {
      const fields = "callId" in event ? this.#ofCall(event) : !event.path?.length && this.#ofRun(event);
      if (fields) yield { type: event.type, ...("seq" in event && { seq: event.seq, at: event.at }), ...fields };
    }
  }

  #ofRun(event: RunEvent): object | undefined {
    switch (event.type) {
      case "text_delta":
        return { text: event.text };
      case "run_started":
        this.#calls.clear();
        this.#answer = undefined;
        return { agent: event.agent, paradigm: event.paradigm, prompt: event.prompt && promptFor(event.prompt) };
      case "model_replied":
        return this.#ofReply(event);
      case "run_paused":
        return { pending: event.pending };
      case "run_ended": {
        const answer = event.status === "completed" ? this.#answer : undefined;
        const said = answer && { answer: answerOf(answer), sources: sourcesOf(answer) };
        return { status: event.status, termination: terminationFor(event.termination), ...said };
      }
      case "run_resumed":
      case "reset":
        return {};
      default:
        return undefined;
    }
  }

  #ofReply({ message }: JournalRecord<"model_replied">): object | undefined {
    const calls = toolCallsOf(message);
    // It goes with `run_ended`, so that events keep the order of their ids.
    if (calls.length === 0) this.#answer = message;
    for (const { id } of calls) this.#calls.add(id);
    const content = message.content.map((part) =>
      part.type === "tool_call" && !this.#audience.seesDetails(part.name, part.id)
        ? { ...part, arguments: undefined }
        : part,
    );
    return calls.length > 0 ? { message: { role: message.role, content } } : undefined;
  }

  #ofCall(event: CallRecord | Extract<RunEvent, { type: "tool_progress" }>): object | undefined {
    const { callId, tool } = event;
    if (event.type === "tool_waiting") this.#calls.add(callId);
    if (!this.#calls.has(callId)) return undefined;
    const seesDetails = this.#audience.seesDetails(tool, callId);
    switch (event.type) {
      case "tool_started":
        return { callId, tool };
      case "tool_progress":
        return seesDetails ? { callId, tool, message: event.message, data: event.data } : undefined;
      case "tool_waiting": {
        const { pendingId, kind, by } = event;
        const details = seesDetails && { arguments: event.arguments, reason: this.#audience.reasonOf(event) };
        return { callId, tool, pendingId, kind, by, ...details };
      }
      case "tool_decided":
        return { callId, tool, pendingId: event.pendingId, decision: event.decision };
      case "tool_finished": {
        this.#calls.delete(callId);
        const output: ToolOutput | undefined = seesDetails && event.status === "ok" ? event.output : undefined;
        return { callId, tool, status: event.status, output };
      }
      default:
        return undefined;
    }
  }
}

/** Its metadata may be the program's own. */
function promptFor({ role, content }: UserMessage): UserMessage {
  return { role, content };
}
