import { createInterface, type Interface } from "node:readline";
import { Writable } from "node:stream";
import type { Invocation } from "../invocation/execute.js";

const MARK_PASTES = "\u001b[?2004h";
const UNMARK_PASTES = "\u001b[?2004l";

/** Reads what a person types, with line editing and history, or the lines of a pipe. */
export class LineInput {
  readonly isTerminal: boolean = process.stdin.isTTY && process.stderr.isTTY;
  readonly #cli: Invocation;
  readonly #lines: Interface;
  #queue: string[] = [];
  #isPasting = false;
  #pasted = "";
  /** An unfinished line that a question has interrupted. */
  #draft = { pasted: "", line: "" };
  #take: ((line: string) => boolean) | undefined;
  #isClosed = false;
  /** Set while a question is open. */
  #wake: (() => void) | undefined;

  constructor(cli: Invocation) {
    this.#cli = cli;
    const output = new Writable({
      write: (chunk, _, done) => {
        // Keys pressed during a run are not echoed into its output.
        if (this.#wake && this.isTerminal) cli.terminal.raw(String(chunk));
        done();
      },
    });
    Object.defineProperty(output, "columns", { get: () => process.stderr.columns });
    this.#lines = createInterface({ input: process.stdin, output, terminal: this.isTerminal, crlfDelay: Infinity });
    this.#lines.on("line", (line) => this.#receive(line));
    this.#lines.on("SIGINT", () => cli.signals.send("cancel"));
    this.#lines.on("close", () => {
      this.#isClosed = true;
      this.#wake?.();
    });
    if (!this.isTerminal) return;
    cli.terminal.raw(MARK_PASTES);
    process.stdin.on("keypress", (_, key) => {
      if (key?.name?.startsWith("paste-")) this.#isPasting = key.name === "paste-start";
    });
  }

  /** Undefined at the end of input, and for Ctrl-C on an empty line. */
  async ask(prompt: string): Promise<string | undefined> {
    if (this.#queue.length > 0 || this.#isClosed) {
      if (this.isTerminal && this.#queue.length > 0) this.#cli.terminal.note(prompt + this.#queue[0]);
      return this.#queue.shift();
    }
    const answered = new Promise<void>((wake) => {
      this.#wake = wake;
    });
    this.#lines.setPrompt(prompt);
    this.#lines.prompt(true);
    await this.#cli.signals.handling(
      (stop) => (stop === "cancel" && (this.#lines.line || this.#pasted) ? this.#clear() : this.#lines.close()),
      () => answered,
    );
    this.#wake = undefined;
    if (this.#queue.length === 0 && this.isTerminal) this.#cli.terminal.raw("\n");
    return this.#queue.shift();
  }

  /** At a terminal, offers `take` each line that answers no question. A pipe's lines always wait their turn. */
  divert(take: ((line: string) => boolean) | undefined): void {
    this.#take = this.isTerminal ? take : undefined;
    this.#queue = this.#queue.filter((line) => !this.#take?.(line));
  }

  /** What was typed ahead must not answer a question that the person has yet to see. An unfinished line is saved. */
  discardTypeAhead(): void {
    if (!this.isTerminal || this.#isClosed) return;
    this.#queue = [];
    this.#draft = { pasted: this.#draft.pasted + this.#pasted, line: this.#draft.line + this.#lines.line };
    this.#clear();
  }

  /** Puts back the line that `discardTypeAhead` saved, before whatever has been typed since. */
  restoreDraft(): void {
    const { pasted, line } = this.#draft;
    if (this.#isClosed || pasted + line === "") return;
    this.#draft = { pasted: "", line: "" };
    this.#pasted = pasted + this.#pasted;
    this.#lines.write(null, { ctrl: true, name: "a" });
    this.#lines.write(line);
    this.#lines.write(null, { ctrl: true, name: "e" });
  }

  close(): void {
    if (this.isTerminal) this.#cli.terminal.raw(UNMARK_PASTES);
    this.#lines.close();
  }

  /** Pasted lines are one message, which the next Enter sends. */
  #receive(line: string): void {
    if (this.#isPasting) {
      this.#pasted += `${line}\n`;
      return;
    }
    const whole = this.#pasted + line;
    this.#pasted = "";
    if (this.#wake || !this.#take?.(whole)) this.#queue.push(whole);
    this.#wake?.();
  }

  #clear(): void {
    this.#pasted = "";
    for (const name of ["e", "u"]) this.#lines.write(null, { ctrl: true, name });
  }
}
