import { randomUUID } from "node:crypto";
import { workflow } from "@nonoka/core";
import type { Runner } from "@nonoka/runtime";
import { z } from "zod";
import { whenFree } from "./eval-runner.js";

const NOTE = workflow({ name: "note", input: z.unknown(), run: async () => {} });

/** What an eval remembers beside its trials. A note is the input of a workflow that does nothing, so any store can keep it. */
export class Notes {
  readonly #runner: Runner;
  readonly #signal: AbortSignal;

  constructor(runner: Runner, signal: AbortSignal) {
    this.#runner = runner;
    this.#signal = signal;
  }

  async read<Note>(id: string): Promise<Note | undefined> {
    return (await this.#runner.getSession(id, { messages: false }))?.input as Note | undefined;
  }

  async write(sessionId: string, note: object): Promise<void> {
    const options = { sessionId, requestId: randomUUID(), supersede: true };
    await whenFree(() => this.#runner.runWorkflow(NOTE, JSON.parse(JSON.stringify(note)), options), this.#signal);
  }
}
