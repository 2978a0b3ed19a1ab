import type { EvalProgress } from "@nonoka/evals";
import { count } from "../terminal/figures.js";
import type { Terminal } from "../terminal/terminal.js";

const CELLS = 20;
/** A log gets a line for each tenth of the trials. */
const LOG_LINES = 10;

/** Draws an empty bar, and returns what moves it on. */
export function showProgress(terminal: Terminal, { name }: { name: string }): (progress: EvalProgress) => void {
  terminal.status(`${"░".repeat(CELLS)} ${name}`);
  return ({ done, total, failed, errors }) => {
    const figures = [`${done}/${total}`, failed > 0 && `${failed} failed`, errors > 0 && count(errors, "error"), name];
    const bar = "█".repeat(Math.floor((done / total) * CELLS)).padEnd(CELLS, "░");
    const line = `${bar} ${figures.filter(Boolean).join(" · ")}`;
    const tenth = (amount: number): number => Math.floor((amount / total) * LOG_LINES);
    if (!terminal.status(line) && tenth(done) > tenth(done - 1)) terminal.note(line, "dim");
  };
}
