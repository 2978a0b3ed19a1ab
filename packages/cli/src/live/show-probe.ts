import { oneLine } from "../terminal/plain-text.js";
import type { Terminal, Tone } from "../terminal/terminal.js";
import type { ProbeReport } from "./battery.js";
import type { ProbeStatus } from "./outcome.js";

const MARKS: Record<ProbeStatus, readonly [mark: string, tone: Tone]> = {
  passed: ["✓", "green"],
  passed_with_changes: ["!", "yellow"],
  skipped: ["-", "dim"],
  refused: ["✗", "red"],
  wrong_answer: ["✗", "red"],
  no_answer: ["✗", "red"],
  not_tried: ["-", "yellow"],
};
const NAME_WIDTH = "structured output".length + 2;
const MAX_QUOTE_LENGTH = 1200;

export function showProbe(terminal: Terminal, report: ProbeReport): void {
  const { name, status, summary, error, answer, changes = [], advice } = report;
  const [mark, tone] = MARKS[status];
  terminal.printRow(summary, tone, `  ${mark} ${name.replace("_", " ").padEnd(NAME_WIDTH)}`);
  const detail = (label: string, text: string | undefined): void => {
    if (text) terminal.printRow(oneLine(text, MAX_QUOTE_LENGTH), undefined, `      ${label.padEnd(8)}`);
  };
  detail("Error:", error);
  detail("Model:", answer);
  for (const change of changes) detail("Note:", change);
  detail("Try:", advice);
}
