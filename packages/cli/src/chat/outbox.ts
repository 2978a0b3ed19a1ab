import { messageOf } from "@nonoka/core/internal";
import type { Terminal } from "../terminal/terminal.js";
import type { LineInput } from "./line-input.js";

export function isGoodbye(line: string): boolean {
  return /^\/(exit|quit)$/i.test(line);
}

/** Sends the lines that a person types while a run is under way, so that the store has them and not this process. */
export class Outbox {
  readonly #terminal: Terminal;
  readonly #input: LineInput;
  readonly #store: (text: string) => Promise<unknown>;
  readonly #sending: Promise<unknown>[] = [];

  constructor(terminal: Terminal, input: LineInput, store: (text: string) => Promise<unknown>) {
    this.#terminal = terminal;
    this.#input = input;
    this.#store = store;
  }

  /** From now on, a line that answers no prompt is sent. So are those that have been typed already. */
  open(): void {
    this.#input.divert((line) => {
      const text = line.trim();
      if (isGoodbye(text)) return false;
      if (text !== "") this.send(text);
      return true;
    });
  }

  send(text: string): void {
    this.#sending.push(
      this.#store(text).catch((error: unknown) => {
        this.#terminal.error(`This was not sent, and the Up key brings it back. ${messageOf(error)}`);
        this.#terminal.quote(text);
      }),
    );
  }

  /** Leaves further lines for the next prompt, and waits until the store has the others. Says whether there were any. */
  async close(): Promise<boolean> {
    this.#input.divert(undefined);
    return (await Promise.all(this.#sending.splice(0))).length > 0;
  }
}
