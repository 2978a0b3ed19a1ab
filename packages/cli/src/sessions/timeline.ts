import type { Citation, TraceSpan } from "@nonoka/core";
import { isObject, own } from "@nonoka/core/internal";
import { CALL_MARKS } from "../runs/progress.js";
import { sourceLine, type VendorToolUse, vendorToolLine } from "../runs/research.js";
import { callName, describeWait, hasArguments, isBookkeeping, isWait } from "../runs/steps.js";
import { BAD_REPLY, describeCompaction, describeHandoff, describeMessage, describeRewind } from "../runs/wording.js";
import { count, dollars, duration, tokens } from "../terminal/figures.js";
import { oneLine, visibleJson } from "../terminal/plain-text.js";
import type { Tone } from "../terminal/terminal.js";

export interface Entry {
  /** The number, the time and the indent. */
  lead?: string;
  text: string;
  tone?: Tone | undefined;
}

const WAIT_ENDINGS = {
  approve: "approved",
  reject: "rejected",
  result: "answered",
  retry: "retried",
  expire: "expired",
};

type Brief = (value: unknown) => string;

/** All that is kept of a span: its lines, which are short where its results may be huge. */
interface Branch extends Pick<TraceSpan, "seq" | "start"> {
  opening: Entry | undefined;
  asides: Entry[];
  children: Branch[];
  closing: Entry | undefined;
}

/** A line for each span, under its parent, with the number of its record and its local time. */
export async function timelineOf(spans: AsyncIterable<TraceSpan>, textLength: number): Promise<Entry[]> {
  const roots: Branch[] = [];
  const childrenOf = new Map<string | undefined, Branch[]>();
  /** By span, the agent that its run is named after. */
  const agents = new Map<string | undefined, string | undefined>();
  let numberWidth = 0;
  for await (const span of spans) {
    agents.set(span.id, span.kind === "run" ? span.name : agents.get(span.parentId));
    const branch = branchOf(span, textLength, agents.get(span.id));
    (childrenOf.get(span.parentId) ?? roots).push(branch);
    childrenOf.set(span.id, branch.children);
    numberWidth = `#${span.seq}`.length;
  }
  const entries: Entry[] = [];
  let today = "";

  function walk({ seq, start, opening, asides, children, closing }: Branch, depth: number): void {
    const indent = "  ".repeat(depth);
    const add = ({ text, tone }: Entry, lead = " ".repeat(numberWidth + 9)): unknown =>
      entries.push({ lead: `${lead}  ${indent}`, text, tone });
    if (opening) {
      const began = new Date(start);
      if (began.toDateString() !== today) entries.push({ text: began.toDateString(), tone: "dim" });
      today = began.toDateString();
      add(opening, `${`#${seq}`.padEnd(numberWidth)} ${began.toTimeString().slice(0, 8)}`);
    }
    for (const entry of asides) add(entry);
    for (const child of children) walk(child, opening ? depth + 1 : depth);
    if (closing) add(closing);
  }

  for (const root of roots) walk(root, 0);
  return entries;
}

function branchOf(span: TraceSpan, textLength: number, runsAgent: string | undefined): Branch {
  const { seq, start, details } = span;
  const brief: Brief = (value) => oneLine(typeof value === "string" ? value : visibleJson(value), textLength);
  const asides = researchOf(span, textLength);
  if (details.commentary) asides.unshift({ text: `  commentary: ${brief(details.commentary)}`, tone: "dim" });
  const [opening, closing] = [describe(span, brief), conclude(span, brief)];
  if (opening && span.kind === "model" && typeof details.agent === "string" && details.agent !== runsAgent)
    opening.text = `[${oneLine(details.agent)}] ${opening.text}`;
  // A copy, since a piece of a string keeps the whole string in memory.
  return structuredClone({ seq, start, opening, asides, children: [], closing });
}

function researchOf({ kind, details }: TraceSpan, textLength: number): Entry[] {
  if (kind !== "model") return [];
  const { vendorTools = [], sources = [] } = details as { vendorTools?: VendorToolUse[]; sources?: Citation[] };
  return [
    ...vendorTools.map((use): Entry => ({ text: `  ${vendorToolLine(use, textLength)}`, tone: "cyan" })),
    ...sources.map((source, index) => ({ text: `  ${sourceLine(source, index)}` })),
  ];
}

/** A turn has no line of its own: its model call stands for it. */
function describe(span: TraceSpan, brief: Brief): Entry | undefined {
  const { kind, status, details } = span;
  const name = oneLine(span.name);
  const say = (value: unknown): string => (value === undefined || value === "" ? "" : `: ${brief(value)}`);
  switch (kind) {
    case "run":
      return {
        text: `${name}${details.paradigm === "react" ? "" : ` (${details.paradigm})`}${say(details.task ?? details.input)}`,
        tone: "bold",
      };
    case "model":
      return details.error === undefined
        ? { text: `${name} (${took(span)} · ${spent(span)})${say(details.text)}` }
        : { text: `✗ ${name} ${status === "bad_reply" ? BAD_REPLY : status}${say(details.error)}`, tone: "red" };
    case "tool": {
      const called = callName(typeof details.step === "string" ? details.step : undefined, span.name);
      if (span.name === "w.map") return undefined;
      if (isBookkeeping(span.name)) return { text: `· ${called}${say(details.result)}`, tone: "dim" };
      const args = details.args === undefined || !hasArguments(span.name) ? "" : ` ${brief(details.args)}`;
      return { text: `→ ${called}${args}`, tone: "cyan" };
    }
    case "wait": {
      if (span.name === "timer" || span.name === "event") return { text: `◷ ${describeWait(details)}`, tone: "yellow" };
      const by = details.by === undefined ? "" : ` by ${brief(details.by)}`;
      const outcome =
        span.end === undefined
          ? `waiting for ${took(span)}`
          : `${own(WAIT_ENDINGS, status ?? "") ?? status ?? "ended with no decision"}${by} after ${took(span)}`;
      return {
        text: `? ${details.isQuestion ? "question" : name.replace("in_doubt", "in doubt")}: ${outcome}`,
        tone: "yellow",
      };
    }
    case "handoff":
      return { text: describeHandoff(String(details.from), span.name), tone: "bold" };
    case "rewind":
      return { text: describeRewind(details.from), tone: "yellow" };
    case "event":
      if ("text" in details) return { text: describeMessage(brief(details.text), details.source), tone: "cyan" };
      return { text: `← event ${name}${say(details.data)}`, tone: "cyan" };
    case "continuation":
      return { text: `↻ next round${say(details.input)}`, tone: "dim" };
    case "compaction":
      return { text: `· ${describeCompaction(status ?? "limit", details)}`, tone: "dim" };
    case "decision":
      return {
        text: `↩ ${name}${say(details.feedback ?? details.failure ?? details.details ?? details)}`,
        tone: "yellow",
      };
    case "takeover":
      return { text: `↻ the process died, and another took over ${took(span)} later`, tone: "yellow" };
    default:
      return undefined;
  }
}

function conclude(span: TraceSpan, brief: Brief): Entry | undefined {
  const { kind, status = "", details, end } = span;
  if (end === undefined) return undefined;
  if (kind === "run") {
    const { termination } = details;
    const why =
      isObject(termination) && termination.reason !== status
        ? ` (${termination.reason}): ${brief(termination.message)}`
        : "";
    const result = details.result === undefined ? "" : `: ${brief(details.result)}`;
    return { text: `${status} after ${took(span)}${why}${result}`, tone: status === "completed" ? "green" : "red" };
  }
  if (kind !== "tool" || isBookkeeping(span.name)) return undefined;
  const [mark, tone] = own(CALL_MARKS, status) ?? CALL_MARKS.not_run;
  const facts = [
    details.expired ? "expired" : status,
    took(span),
    Number(details.attempts) > 1 && `${details.attempts} attempts`,
  ];
  if (isObject(details.receipt) && "exitCode" in details.receipt) facts.push(`exit code ${details.receipt.exitCode}`);
  if (typeof details.attachments === "number") facts.push(count(details.attachments, "attachment"));
  const notes = status !== "ok" && Array.isArray(details.notes) ? ` ${brief(details.notes.join(" "))}` : "";
  const result = isWait(span.name) && details.result === null ? "" : `: ${brief(details.result)}`;
  return { text: `  ${mark} ${facts.filter(Boolean).join(" · ")}${result}${notes}`, tone };
}

function took({ start, end = Date.now() }: TraceSpan): string {
  return duration(end - start);
}

function spent({ details: { inputTokens, outputTokens, costUsd } }: TraceSpan): string {
  if (typeof inputTokens !== "number" || typeof outputTokens !== "number") return "tokens unknown";
  return tokens({ inputTokens, outputTokens }) + (typeof costUsd === "number" ? ` · ${dollars(costUsd)}` : "");
}
