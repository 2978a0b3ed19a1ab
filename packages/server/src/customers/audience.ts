import type {
  Agent,
  AssistantMessage,
  AssistantPart,
  JournalRecord,
  PendingKind,
  RunEvent,
  WaitKind,
} from "@nonoka/core";
import { commentaryOf, fitsPattern, OWNER, sourcesOf, teamOf, toolCallsOf, type Wait } from "@nonoka/core/internal";
import type { SessionInfo } from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import { isFor } from "../access/permissions.js";
import type { Api } from "../options.js";
import { sourceFor } from "./customer-views.js";

type Reply = JournalRecord<"model_replied">;

/**
 * What one caller may see of one session. Staff see everything. A customer sees text, files, and each tool's name and
 * status. Give it each event of a run in order, from the run's first record on.
 */
export class Audience {
  readonly isStaff: boolean;
  readonly #caller: Principal;
  readonly #owner: string | undefined;
  readonly #showTools: readonly string[];
  readonly #isReviewed: boolean;
  /** The calls of this run that the caller has been asked to answer. */
  readonly #asked = new Set<string>();
  /** The latest reply with no calls. It becomes the answer, perhaps with other text, only when the run completes. */
  #draft: Reply | undefined;

  constructor(api: Api, caller: Principal, { agent, owner }: Pick<SessionInfo, "agent" | "owner">) {
    this.isStaff = caller.kind !== "customer";
    this.#caller = caller;
    this.#owner = owner;
    this.#showTools = api.showTools;
    this.#isReviewed = reviewsAnswers(api.agents.get(agent));
  }

  /** Staff are shown every wait as a question, and are told if it is not theirs when they answer. */
  isAsked(wait: Pick<Wait, "by">): boolean {
    return this.isStaff || isFor(this.#caller, wait, this.#owner);
  }

  /** Whether they see a call's arguments, and its result if it succeeds. An error may hold anything. */
  seesDetails(tool: string, callId: string): boolean {
    if (this.isStaff) return true;
    if (isOperation(tool)) return false;
    return this.#asked.has(callId) || this.#showTools.some((pattern) => fitsPattern(pattern, tool));
  }

  /** Any other reason may quote an error. */
  reasonOf({ by, reason }: Pick<Wait, "by" | "reason">): string | undefined {
    return this.isStaff || by === OWNER ? reason : undefined;
  }

  /** The events with only the model's words that the caller may see. An answer comes just before its `run_ended`. */
  *hears(event: RunEvent): Generator<RunEvent> {
    if (this.isStaff) return yield event;
    if (event.type === "tool_waiting" && isPendingKind(event.kind) && this.isAsked(event))
      this.#asked.add(event.callId);
    if (event.path?.length) return yield event;
    switch (event.type) {
      case "run_started":
        this.#asked.clear();
        this.#draft = undefined;
        return yield event;
      case "reasoning_delta":
        return;
      case "text_delta":
        if (!this.#isReviewed) yield event;
        return;
      case "model_replied": {
        const message = withoutReasoning(event.message);
        const reply = { ...event, message: this.#isReviewed ? withoutUnreviewedText(message) : message };
        this.#draft = toolCallsOf(reply.message).length === 0 ? reply : undefined;
        if (!this.#draft) yield reply;
        return;
      }
      case "loop_steered":
        return yield* this.#review(event);
      case "run_ended":
        if (event.status === "completed" && this.#draft) yield this.#draft;
        return yield event;
      default:
        yield event;
    }
  }

  *#review({ point, decisions }: JournalRecord<"loop_steered">): Generator<RunEvent> {
    const text = decisions.findLast((each) => each.replacementContent !== undefined)?.replacementContent;
    if (this.#draft && text !== undefined)
      this.#draft = { ...this.#draft, message: { ...this.#draft.message, content: [{ type: "text", text }] } };
    const isSentBack = point === "beforeFinalAnswer" && decisions.some(({ feedback }) => feedback);
    if (isSentBack && !this.#isReviewed) yield { type: "reset" };
  }
}

/** One of a workflow's own operations, such as `w.step`, whose arguments are its key or a child's input. */
export function isOperation(tool: string): boolean {
  return tool.startsWith("w.");
}

/** Whether a person or a host answers it. Nobody is asked about a timer or an event. */
export function isPendingKind(kind: WaitKind): kind is PendingKind {
  return kind === "approval" || kind === "external" || kind === "in_doubt";
}

/** Such an agent's text is not streamed to customers, since it may be a draft that a guardrail will stop. */
function reviewsAnswers(agent: Agent | undefined): boolean {
  return !agent || [...teamOf(agent).values()].some(hasGuardrail);
}

function hasGuardrail({ reflection, completionContract, extensions }: Agent): boolean {
  return (
    Boolean(reflection ?? completionContract) ||
    extensions.some(({ beforeFinalAnswer, afterRun }) => beforeFinalAnswer ?? afterRun)
  );
}

/** A guardrail is asked only about an answer: not about commentary, nor about what is said beside a call. */
function withoutUnreviewedText(message: AssistantMessage): AssistantMessage {
  const isAnswer = toolCallsOf(message).length === 0;
  const hasCommentary = commentaryOf(message) !== "";
  const content = message.content.filter(
    (part) => part.type !== "text" || (isAnswer && !(part.commentary && hasCommentary)),
  );
  return { ...message, content };
}

/** Reasoning may quote the system prompt, and a citation the file that it is from. */
function withoutReasoning({ role, content }: AssistantMessage): AssistantMessage {
  const parts = content.flatMap((part): AssistantPart | [] => {
    if (part.type === "tool_call") return { type: part.type, id: part.id, name: part.name, arguments: part.arguments };
    if (part.type === "reasoning")
      return part.vendorTool ? { type: part.type, text: "", vendorTool: { name: part.vendorTool.name } } : [];
    const citations = part.citations && sourcesOf({ content: [part] }).map(sourceFor);
    return { type: part.type, text: part.text, commentary: part.commentary, citations };
  });
  return { role, content: parts, model: "" };
}
