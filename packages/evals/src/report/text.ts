import { excerpt } from "@nonoka/core/internal";
import { nameOf } from "../cases/fits.js";
import type { TranscriptEntry } from "../sessions/conversation.js";
import type { CaseReport, EvalReport } from "./report.js";
import {
  changeOf,
  comparisonOf,
  count,
  factsOf,
  faultsOf,
  headlineOf,
  intervalOf,
  numbersOf,
  scorerLineOf,
  tallyOf,
  troubledCases,
  troubledTrials,
} from "./wording.js";

const MAX_CASES = 10;
const MAX_KINDS_OF_FAULT = 3;
const MAX_ENTRIES = 12;

/** The report for a terminal or a CI log: what failed and why, then the figures, and the verdict last. */
export function textReport(report: EvalReport): string {
  const { passHatK, scorers, comparison, problems } = report;
  const troubled = troubledCases(report);
  const sections = [
    ...troubled.slice(0, MAX_CASES).map(caseLines),
    troubled.length > MAX_CASES ? [`… and ${count(troubled.length - MAX_CASES, "more case")} with faults.`] : [],
    table([
      ...passHatK.map((rate): Row => [`pass^${rate.k}`, `${rate.value.toFixed(3)} (${intervalOf(rate)})`]),
      ...scorers.map((scorer): Row => [scorer.name, scorerLineOf(scorer)]),
    ]),
    comparison
      ? [
          comparisonOf(comparison),
          ...table(comparison.changed.slice(0, MAX_CASES).map((each) => [`  ${each.id}`, changeOf(each)])),
        ]
      : [],
    [...factsOf(report), headlineOf(report), ...problems.map((problem) => `  ${problem}`)],
  ];
  // Much of it is a model's text, which must not start a line of its own or drive the terminal.
  const inert = (line: string): string => line.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, " ");
  return sections.flatMap((lines) => (lines.length > 0 ? lines.map(inert).join("\n") : [])).join("\n\n");
}

function caseLines(each: CaseReport): string[] {
  const alike = troubledTrials(each);
  const { transcript = [] } = each.trials.find(({ status }) => status === "failed") ?? {};
  const earlier = transcript.length - MAX_ENTRIES;
  return [
    `${each.failed > 0 ? "✗" : "?"} ${each.id}: ${tallyOf(each)}`,
    ...alike
      .slice(0, MAX_KINDS_OF_FAULT)
      .flatMap((trials) => faultsOf(trials[0]).map((fault) => `  ${numbersOf(trials)} · ${excerpt(fault, 700)}`)),
    ...(earlier > 0 ? [`    │ … ${count(earlier, "earlier line")}`] : []),
    ...transcript.slice(-MAX_ENTRIES).map((entry) => `    │ ${entryLine(entry)}`),
  ];
}

function entryLine(entry: TranscriptEntry): string {
  if (entry.role !== "tool") return `${entry.role === "user" ? "user " : "agent"}  ${excerpt(entry.text, 200)}`;
  const brief = (value: unknown): string => excerpt(JSON.stringify(value) ?? "", 90);
  return `call   ${nameOf(entry)} ${brief(entry.args)} → ${entry.status === "ok" ? "" : `${entry.status} `}${brief(entry.result)}`;
}

type Row = [label: string, text: string];

function table(rows: readonly Row[]): string[] {
  const width = Math.min(
    rows.reduce((most, [label]) => Math.max(most, label.length), 0),
    40,
  );
  return rows.map(([label, text]) => `${label.padEnd(width)}  ${text}`);
}
