import { nameOf } from "../cases/fits.js";
import type { EvalOptions } from "../options.js";
import { DONE } from "../trials/stand-in.js";
import { toolNamesWithin, unknownTools } from "../trials/tool-names.js";
import type { TrialReport } from "./report.js";

export function notesOf({ agent, cases, live }: EvalOptions, trials: readonly TrialReport[]): string[] {
  const calls = trials.flatMap(({ transcript = [] }) => transcript.filter((entry) => entry.role === "tool"));
  const known = new Set([...toolNamesWithin(agent), ...calls.map(nameOf)]);
  const unknown = unknownTools({ cases, live }, known);
  const unanswered = live === true ? [] : calls.filter(({ result }) => result === DONE).map(nameOf);
  const list = (names: readonly string[]): string => [...new Set(names)].slice(0, 10).join(", ");
  return [
    unanswered.length > 0 &&
      `These did not run, and gave "${DONE}", since no result was given for them: ${list(unanswered)}.`,
    unknown.length > 0 && `The eval names tools that the agent does not have: ${list(unknown)}.`,
  ].filter((note) => note !== false);
}
