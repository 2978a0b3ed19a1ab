import {
  type Content,
  type Decision,
  type Middleware,
  type ModelReply,
  type PendingCall,
  receipt,
  toolResponse,
  type UserMessage,
} from "@nonoka/core";
import { canonicalArguments, canonicalJson, resultOf } from "@nonoka/core/internal";
import { says } from "../scripted/replies.js";
import { FIRST_STEP, PlayedWorkflows } from "./played-workflows.js";
import type { RecordedMedia } from "./recorded-media.js";
import type { RecordedCall, RecordedRun } from "./recording.js";

export const END_OF_RECORDING = "The model is asked once more than in the recording.";

type Post = (message: UserMessage, isAnswer?: boolean) => Promise<void>;
type Asked = Pick<PendingCall, "path" | "callId" | "tool"> & { args: unknown; step?: string | undefined };

/** Plays the model, the tools and the people of one recorded run. */
export class StandIn {
  readonly workflows = new PlayedWorkflows();
  readonly #post: Post;
  readonly #root: RecordedRun;
  readonly #media: RecordedMedia;
  /** For each call, whose turn to approve it is, and how often they have been asked. */
  readonly #asking = new Map<RecordedCall, { turn: number; times: number }>();
  /** By the id that a call has in the new run. */
  readonly #matched = new Map<string, RecordedCall | undefined>();
  readonly #used = new Set<RecordedCall>();
  readonly #indexes = new Map<RecordedRun, Map<string, RecordedCall[]>>();
  readonly #turnsServed = new Map<RecordedRun, number>();

  constructor(root: RecordedRun, media: RecordedMedia, post: Post) {
    this.#post = post;
    this.#root = root;
    this.#media = media;
  }

  /** Neither method lets a request through, except into a sub-agent, whose own calls come back here. */
  readonly middleware: Middleware = {
    model: async ({ path, sideModelCall }) => {
      const reply = this.#nextReply(this.#runAt(path), sideModelCall);
      if (path.length === 0 && sideModelCall === undefined) await this.sendMessages([]);
      return reply;
    },
    tool: async ({ path, call }, next) => {
      if (call.step === FIRST_STEP) return this.workflows.beginRound(this.#runAt(path));
      const recorded = this.#match({ ...call, path, callId: call.id });
      return call.subAgent === undefined ? returnValueOf(recorded, this.#media) : next();
    },
  };

  async prompt(): Promise<Content> {
    const content = this.#root.start.prompt?.content ?? "";
    return typeof content === "string" ? content : this.#media.withData(content);
  }

  /** Sends these, and those that came before the model's next turn. */
  async sendMessages(first: readonly UserMessage[]): Promise<void> {
    const turn = this.#root.turns[this.#turnsServed.get(this.#root) ?? 0];
    for (const message of [...first, ...(turn?.messages ?? [])]) await this.#post(message);
  }

  /** Sends the message that answered a question. Returns false if none did. */
  async answer(pending: PendingCall): Promise<boolean> {
    const recorded = pending.isQuestion && this.#match(pending);
    const result = recorded ? resultOf(recorded.call) : undefined;
    if (result?.tookMessage === undefined) return false;
    const { text, media = [] } = result.output;
    await this.#post({ role: "user", content: [{ type: "text", text }, ...media] }, true);
    return true;
  }

  hasExpired(pending: PendingCall): boolean {
    const recorded = this.#match(pending);
    return recorded !== undefined && resultOf(recorded.call)?.expired === true;
  }

  /** What was decided then. Undefined if the recording holds no answer. */
  async decide(pending: PendingCall): Promise<Decision | undefined> {
    const { kind, by, step } = pending;
    if (step === FIRST_STEP) return { type: "approve" };
    const recorded = this.#match(pending);
    if (kind === "in_doubt" && recorded?.ran) return { type: "retry" };
    if (kind !== "approval") {
      if (this.hasExpired(pending)) return undefined;
      const { status, tookMessage, interrupted } = (recorded && resultOf(recorded.call)) ?? {};
      if (tookMessage !== undefined) return undefined;
      if (status && status !== "ok" && status !== "error" && !interrupted) return { type: "reject" };
      return status === "ok" || status === "error"
        ? { type: "result", result: await returnValueOf(recorded, this.#media) }
        : undefined;
    }
    return recorded && this.#nextApproval(recorded, by);
  }

  /** Only those who were asked then can answer, and in the same order. */
  #nextApproval(recorded: RecordedCall, by: string | undefined): Decision | undefined {
    const last = this.#asking.get(recorded);
    const isAskedAgain = last && recorded.approvals[last.turn]?.by === by;
    const now = isAskedAgain ? { ...last, times: last.times + 1 } : { turn: (last?.turn ?? -1) + 1, times: 1 };
    const approval = recorded.approvals[now.turn];
    if (approval?.approved === undefined || approval.by !== by || now.times > approval.timesAsked) return undefined;
    this.#asking.set(recorded, now);
    const edit = isAskedAgain ? undefined : approval.edit;
    return approval.approved ? { type: "approve", args: edit && JSON.parse(edit) } : { type: "reject" };
  }

  #runAt(path: readonly string[]): RecordedRun | undefined {
    return path.length === 0 ? this.#root : this.#matched.get(path.at(-1) as string)?.child;
  }

  #nextReply(run: RecordedRun | undefined, sideModelCall: string | undefined): ModelReply {
    if (sideModelCall !== undefined) {
      const text = run?.sideReplies.get(sideModelCall)?.shift();
      if (text === undefined)
        throw new Error(`generate() is asked something that the recording does not hold (${sideModelCall}).`);
      return says(text);
    }
    const served = (run && this.#turnsServed.get(run)) ?? 0;
    const reply = run?.turns[served]?.reply;
    if (!run || !reply) throw new Error(END_OF_RECORDING);
    this.#turnsServed.set(run, served + 1);
    return { content: reply.message.content, finish: reply.finish, refusal: reply.refusal };
  }

  /** A workflow's step with the same key. Otherwise the first unused call to the same tool, with the same arguments if there is one. */
  #match({ path, callId, tool, args, step }: Asked): RecordedCall | undefined {
    if (this.#matched.has(callId)) return this.#matched.get(callId);
    const run = this.#runAt(path);
    const take = (key: string): RecordedCall | undefined => {
      const latestFirst = (run && this.#indexOf(run).get(key)) ?? [];
      let call = latestFirst.pop();
      while (call && this.#used.has(call)) call = latestFirst.pop();
      return call;
    };
    const steps = run && this.workflows.stepsOf(run);
    const found = steps ? steps.get(step ?? "") : (take(`${tool} ${canonicalJson(args)}`) ?? take(tool));
    if (found) this.#used.add(found);
    this.#matched.set(callId, found);
    return found;
  }

  /** A run's calls by tool, and by tool and arguments. */
  #indexOf(run: RecordedRun): Map<string, RecordedCall[]> {
    const known = this.#indexes.get(run);
    if (known) return known;
    const index = new Map<string, RecordedCall[]>();
    for (const call of [...run.calls.values()]
      .filter(({ ran, shown, call }) => ran || shown || call.repeats)
      .reverse()) {
      const { tool, arguments: last } = call.call;
      const spellings = [call.shown ?? last, last].map(canonicalArguments);
      for (const key of new Set([tool, ...spellings.map((args) => `${tool} ${args}`)])) {
        if (!index.get(key)?.push(call)) index.set(key, [call]);
      }
    }
    this.#indexes.set(run, index);
    return index;
  }
}

async function returnValueOf(recorded: RecordedCall | undefined, media: RecordedMedia): Promise<unknown> {
  const ended = recorded && resultOf(recorded.call);
  if (!ended) return receipt({ failed: true, result: "The recording holds no result for this call." });
  const { status, output } = ended;
  const data = output.json ? JSON.parse(output.text) : output.text;
  const attachments = await media.withData(output.media ?? []);
  const result = toolResponse({ data, attachments, protected: ended.protected });
  return receipt({ ...ended.receipt, failed: status !== "ok", result });
}
