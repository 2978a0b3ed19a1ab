import type { JournalRecord } from "@nonoka/core";
import { type Call, CallLog, type CallRecord, stepOf } from "@nonoka/core/internal";
import type { CrashPoint, Death } from "./life.js";
import type { World } from "./world.js";

export interface Crash {
  where: string;
  /** The tools and steps that the crash came in, or next to. */
  suspects: string[];
}

const STEP = "w.step";
const ALL = { count: Number.MAX_SAFE_INTEGER, bytes: Number.MAX_SAFE_INTEGER };

/** Puts a crash into words. It must be called before the next process writes anything. */
export async function describeCrash(death: Death, { when, number }: CrashPoint, world: World): Promise<Crash> {
  const lines = async (id: string): Promise<string[]> => (await world.disk.read(id, 0, ALL)).records;
  if ("callee" in death) {
    const calls = (await Promise.all([...world.sessionIds].map(lines))).flatMap((each) => [...callsOf(each).values()]);
    const running = calls.filter(({ state, subAgent }) => state.status === "running" && subAgent === undefined);
    const suspects = [...new Set(running.map(nameOf))];
    const inside = suspects.length > 0 ? `inside ${suspects.join(" or ")}, ` : "";
    return { where: `${inside}${when} calling ${death.callee} (call ${number})`, suspects };
  }
  const records: JournalRecord[] = death.lines.map((line) => JSON.parse(line));
  // Only the record that asked for a step has its key.
  const hasStep = records.some((record) => "tool" in record && record.tool === STEP);
  const steps = callsOf(hasStep ? [...(await lines(death.sessionId)), ...death.lines] : []);
  const name = ({ tool, callId }: CallRecord): string => {
    const call = steps.get(callId);
    return call ? nameOf(call) : tool;
  };
  const touched = records.filter((record) => record.type === "tool_started" || record.type === "tool_finished");
  const suspects = [...new Set(touched.map(name))].filter((each) => !each.startsWith("w."));
  return { where: `${when} saving ${describeCommit(records, name)} (commit ${number})`, suspects };
}

function describeCommit(records: readonly JournalRecord[], name: (record: CallRecord) => string): string {
  const record = records.findLast(({ type }) => type !== "loop_steered") ?? records.at(-1);
  // A step's result shares its commit with what follows it.
  const result = records.findLast((each) => each.type === "tool_finished");
  if (result && record && result.seq < record.seq && name(result).startsWith("step "))
    return `the result of ${name(result)}, with ${describeCommit([record], name)}`;
  if (record?.type === "tool_started") return `the start of ${name(record)}`;
  if (record?.type === "tool_finished") return `the result of ${name(record)}`;
  return record && "tool" in record ? `${record.type} for ${name(record)}` : (record?.type ?? "a look at its inbox");
}

/** Each call as it last stood, by its id. */
function callsOf(lines: readonly string[]): Map<string, Call> {
  const log = new CallLog();
  const calls = new Map<string, Call>();
  for (const call of lines.flatMap((line) => log.add(JSON.parse(line))))
    if (!calls.has(call.id)) calls.set(call.id, call);
  return calls;
}

function nameOf(call: Call): string {
  return call.tool === STEP ? `step "${stepOf(call)}"` : call.tool;
}
