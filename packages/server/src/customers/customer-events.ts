import type {
  AssistantMessage,
  AssistantPart,
  CallStatus,
  Citation,
  JournalRecord,
  Json,
  Paradigm,
  PendingKind,
  RunEvent,
  RunStatus,
  Termination,
  ToolCallPart,
  ToolOutput,
  UserMessage,
} from "@nonoka/core";
import {
  answerOf,
  type CallRecord,
  isFromPerson,
  type SentMessage,
  sourcesOf,
  toolCallsOf,
} from "@nonoka/core/internal";
import { type Audience, isPendingKind } from "./audience.js";
import { terminationFor } from "./customer-views.js";

type Part = AssistantPart | Omit<ToolCallPart, "arguments">;

type OfRun =
  | { type: "text_delta"; text: string }
  | { type: "run_started"; agent: string; paradigm: Paradigm; prompt?: UserMessage; received?: number; active?: string }
  | { type: "message_received"; message: UserMessage }
  | { type: "messages_delivered"; messages: SentMessage[] }
  | { type: "handed_off"; from: string; to: string }
  | { type: "history_rewound"; from: number }
  | { type: "model_replied"; message: { role: "assistant"; content: Part[] } }
  | { type: "run_paused"; pending: readonly string[] }
  | { type: "run_ended"; status: RunStatus; termination?: Termination; answer?: string; sources?: Citation[] }
  | { type: "run_resumed" | "run_waiting" | "reset" };

type OfCall = { callId: string; tool: string } & (
  | { type: "tool_started" }
  | { type: "tool_progress"; message: string; data?: Json }
  | {
      type: "tool_waiting";
      pendingId: string;
      kind: PendingKind;
      by?: string;
      until?: number;
      isQuestion?: true;
      arguments?: string;
      reason?: string;
    }
  | { type: "tool_decided"; pendingId: string; decision: string }
  | { type: "tool_finished"; status: CallStatus; output?: ToolOutput }
);

/** An event of the same type as the journal's, with only some of its fields. */
export type CustomerEvent = (OfRun | OfCall) & { seq?: number; at?: number };

/**
 * A session's events as its customer gets them. Each is built field by field, so a new type of record or a new field is
 * kept from customers until it is added here.
 */
export class CustomerEvents {
  readonly #audience: Audience;
  /** The calls of the conversation, and any other that has had to wait for someone. */
  readonly #calls = new Set<string>();
  #answer: AssistantMessage | undefined;

  constructor(audience: Audience) {
    this.#audience = audience;
  }

  /** Give it each event of a run in order, even those that the customer already has. */
  add(given: RunEvent): CustomerEvent[] {
    return [...this.#audience.hears(given)].flatMap((event) => {
      const shown = "callId" in event ? this.#ofCall(event) : !event.path?.length && this.#ofRun(event);
      return shown ? { ...shown, ...("seq" in event && { seq: event.seq, at: event.at }) } : [];
    });
  }

  #ofRun(event: RunEvent): OfRun | undefined {
    switch (event.type) {
      case "text_delta":
        return { type: "text_delta", text: event.text };
      case "run_started": {
        this.#calls.clear();
        this.#answer = undefined;
        const { type, agent, paradigm, prompt, received, active } = event;
        // A prompt with a source, such as a background result, is not the customer's. Nor may its metadata be.
        if (!isFromPerson(prompt)) return { type, agent, paradigm, active };
        return { type, agent, paradigm, active, received, prompt: ownWords(prompt) };
      }
      case "message_received":
        return isFromPerson(event.message) ? { type: event.type, message: ownWords(event.message) } : undefined;
      case "messages_delivered": {
        const messages = event.messages.flatMap(({ seq, message }) =>
          isFromPerson(message) ? { seq, message: ownWords(message) } : [],
        );
        return messages.length > 0 ? { type: event.type, messages } : undefined;
      }
      case "handed_off":
        return { type: event.type, from: event.from, to: event.to };
      case "history_rewound":
        return { type: event.type, from: event.from };
      case "model_replied":
        return this.#ofReply(event);
      case "run_paused":
        return { type: event.type, pending: event.pending };
      case "run_ended": {
        const { type, status, termination } = event;
        const answer = status === "completed" ? this.#answer : undefined;
        const said = answer && { answer: answerOf(answer), sources: sourcesOf(answer) };
        return { type, status, termination: terminationFor(termination), ...said };
      }
      case "run_resumed":
      case "run_waiting":
      case "reset":
        return { type: event.type };
      default:
        return undefined;
    }
  }

  #ofReply({ type, message }: JournalRecord<"model_replied">): OfRun | undefined {
    const calls = toolCallsOf(message);
    if (calls.length === 0) {
      // It goes with `run_ended`, so that events keep the order of their ids.
      this.#answer = message;
      return undefined;
    }
    for (const { id } of calls) this.#calls.add(id);
    const content = message.content.map((part): Part => {
      const isHidden = part.type === "tool_call" && !this.#audience.seesDetails(part.name, part.id);
      return isHidden ? { type: part.type, id: part.id, name: part.name } : part;
    });
    return { type, message: { role: message.role, content } };
  }

  #ofCall(event: CallRecord | Extract<RunEvent, { type: "tool_progress" }>): OfCall | undefined {
    const { callId, tool } = event;
    if (event.type === "tool_waiting" && isPendingKind(event.kind)) this.#calls.add(callId);
    if (!this.#calls.has(callId)) return undefined;
    const seesDetails = this.#audience.seesDetails(tool, callId);
    switch (event.type) {
      case "tool_started":
        return { type: event.type, callId, tool };
      case "tool_progress":
        return seesDetails ? { type: event.type, callId, tool, message: event.message, data: event.data } : undefined;
      case "tool_waiting": {
        const { type, pendingId, kind, by, until, isQuestion } = event;
        if (!isPendingKind(kind)) return undefined;
        const details = seesDetails && { arguments: event.arguments, reason: this.#audience.reasonOf(event) };
        return { type, callId, tool, pendingId, kind, by, until, isQuestion, ...details };
      }
      case "tool_decided":
        return { type: event.type, callId, tool, pendingId: event.pendingId, decision: event.decision };
      case "tool_finished": {
        this.#calls.delete(callId);
        const { type, status, output } = event;
        return { type, callId, tool, status, output: seesDetails && status === "ok" ? output : undefined };
      }
      default:
        return undefined;
    }
  }
}

function ownWords({ role, content }: UserMessage): UserMessage {
  return { role, content };
}
