import { type Message, type Middleware, ModelError, type ModelProvider, type ModelReply, textOf } from "@nonoka/core";
import { type Ask, MISSPELT_CENTS } from "../events.js";
import { never, type Process } from "../world/process.js";
import {
  argumentsFor,
  CHAT,
  isSpeaker,
  type ModelCall,
  type Program,
  parseTask,
  type Script,
  TRANSFER,
} from "./program.js";

/** Fills the context of an agent that is meant to compact. */
const RAMBLING = " ".padEnd(1500, "and so on ");
/** Every request that holds this is refused, so a run ends only if the runtime takes it out of the history. */
const STALE = "stale";

const SMALL_TALK = { name: CHAT, script: { batches: [], patience: 0 } };

/** Where the scripted model is in its script. It says so in each reply, which is its only memory. */
interface Place {
  batch: number;
  round: number;
}

/** Tells the scripted model whose request it has, since a worker serves many sessions. */
export const NAME_THE_SESSION: Middleware = {
  model: ({ request, sessionId }, next) => next({ ...request, cacheKey: sessionId }),
};

/** A scripted model that goes only by the messages that it is sent, as a real one would. */
export function scriptedProvider(process: Process, program: Program): ModelProvider {
  const { world } = process;
  return {
    name: "scripted",
    async generate({ model, messages, cacheKey: session = "" }): Promise<ModelReply> {
      if (process.isDead) return never();
      process.hasWorked = true;
      const agent = program.agents.find(({ name }) => name === model);
      const promptAt = messages.findLastIndex((message) => message.role === "user" && !message.source);
      const job = jobOf(messages, promptAt);
      const work = isSpeaker(model) ? [...program.jobs, SMALL_TALK].find(({ name }) => name === job) : agent;
      if (!work || !("script" in work)) throw new Error(`The scripted model has no script for "${job}".`);

      const { place, calls } = nextCalls(scriptFor(model, work.script), job, messages, promptAt);
      const asks = calls.map(({ id, tool, quirk }) => ({
        tool,
        ref: `${job}/${id}`,
        isMisspelt: quirk === "misspelt" && place.round === 0 && hasEffect(program, tool),
      }));
      const maxTurns = program.agents.at(-1)?.maxTurns ?? null;
      const turn = isSpeaker(model) ? { number: ++world.turns, agent: model, maxTurns } : undefined;
      world.record({ type: "modelAsked", session, messages: [...messages], asks, turn });
      countFeatures(process, model, messages, place, asks);

      const interlude = process.reach("in a model call");
      if (interlude) await interlude;
      if (messages.some((message) => message.role === "assistant" && message.opaque === STALE))
        throw new ModelError("invalid_request", "The signature cannot be verified.");
      const fault = process.fault("model");
      if (fault === "crash in a model call") return process.crash();
      if (fault === "model overloaded") throw new ModelError("server", "Overloaded.");
      if (fault === "model rejects the request") throw new ModelError("invalid_request", "Bad request.");
      if (turn) world.record({ type: "modelReplied", turn: turn.number });
      const text = `${place.batch} ${place.round} #${turn?.number ?? 0}${agent?.compacts ? RAMBLING : ""}`;
      if (fault === "model refuses") return { content: [{ type: "text", text }], finish: "refusal", refusal: "No." };
      return {
        content: [{ type: "text", text }, ...asks.map(toolCall)],
        finish: asks.length > 0 ? "tool_calls" : "stop",
        ...(fault === "model's signature goes stale" && { opaque: STALE }),
      };
    },
  };
}

/** A model that has lost part of its context does not know what it has done, so a message sets it no work. */
function jobOf(messages: readonly Message[], promptAt: number): string {
  const { job, request } = parseTask(textOf(messages[promptAt] as Message));
  const isMessage = job !== request && request.startsWith("m");
  return isMessage && messages.some(isCompaction) ? CHAT : job;
}

function isCompaction(message: Message): boolean {
  return message.role === "user" && message.source === "compaction";
}

/** An agent does not hand off to itself. */
function scriptFor(agent: string, script: Script): Script {
  return { ...script, batches: script.batches.map((batch) => batch.filter(({ tool }) => tool !== TRANSFER + agent)) };
}

function nextCalls(
  { batches, patience }: Script,
  job: string,
  messages: readonly Message[],
  promptAt: number,
): { place: Place; calls: ModelCall[] } {
  const replyAt = messages.findLastIndex(({ role }) => role === "assistant");
  let batch = -1;
  if (replyAt > promptAt) {
    const [last = 0, round = 0] = textOf(messages[replyAt] as Message)
      .split(" ", 2)
      .map(Number);
    const latest = outcomesIn(messages.slice(replyAt));
    const calls = (batches[last] ?? []).filter(({ id, quirk }) => {
      const outcome = latest.get(`${job}/${id}`);
      return outcome === "error" ? round < patience : outcome === "ok" && quirk === "twice" && round === 0;
    });
    if (calls.length > 0) return { place: { batch: last, round: round + 1 }, calls };
    batch = last;
  }
  // A job that it is given again is taken up where an earlier run left it.
  const earlier = outcomesIn(messages.slice(0, promptAt));
  while (++batch < batches.length) {
    const calls = (batches[batch] ?? []).filter(({ id }) => earlier.get(`${job}/${id}`) !== "ok");
    if (calls.length > 0) return { place: { batch, round: 0 }, calls };
  }
  return { place: { batch, round: 0 }, calls: [] };
}

/** The latest outcome of each `ref`. */
function outcomesIn(messages: readonly Message[]): Map<string, "ok" | "error"> {
  const outcomes = new Map<string, "ok" | "error">();
  const refs = new Map<string, string>();
  for (const message of messages) {
    if (message.role === "tool") outcomes.set(refs.get(message.callId) ?? "", message.isError ? "error" : "ok");
    if (message.role !== "assistant") continue;
    for (const part of message.content) {
      if (part.type !== "tool_call") continue;
      const { ref, task, question } = JSON.parse(part.arguments);
      refs.set(part.id, ref ?? task ?? question);
    }
  }
  return outcomes;
}

/** Only a tool with an effect has to refuse a key that its schema would drop. */
function hasEffect({ tools }: Program, tool: string): boolean {
  return tools.some(({ name, safety }) => name === tool && safety !== "readOnly");
}

function toolCall({ tool, ref, isMisspelt }: Ask) {
  const args = { ...argumentsFor(tool, ref), ...(isMisspelt && { cents: MISSPELT_CENTS, curency: "EUR" }) };
  return { type: "tool_call", name: tool, arguments: JSON.stringify(args) } as const;
}

function countFeatures({ world }: Process, model: string, messages: readonly Message[], place: Place, asks: Ask[]) {
  const count = (kind: string): void => world.tally.count("program", kind);
  count(isSpeaker(model) ? "root's model turn" : "sub-agent's model turn");
  if (place.round > 0) count("model asks again");
  if (asks.some(({ isMisspelt }) => isMisspelt)) count("model misspells a key");
  if (messages.some(isCompaction)) count("compaction");
}
