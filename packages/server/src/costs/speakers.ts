import type { JournalRecord } from "@nonoka/core";
import type { SessionInfo } from "@nonoka/runtime";
import type { Api } from "../options.js";
import { recordsOf } from "../sessions/records.js";

/** A thread is the id of the call that started a sub-agent, or empty for the session's own conversation. */
export type Speaker = [thread: string, agent: string];

const LOOK_BACK = 500;
const CARRIED = 8;

/** Says which agent made a model call, for a reader who may have begun in the middle of a journal. */
export class Speakers {
  readonly #api: Api;
  readonly #session: SessionInfo;
  readonly #agents: Map<string, string>;
  /** The records before this position have not been looked at. */
  #unread: number;

  constructor(api: Api, session: SessionInfo, start: number, carried: readonly Speaker[] = []) {
    this.#api = api;
    this.#session = session;
    this.#agents = new Map(carried);
    this.#unread = start;
  }

  /** The conversation's agent and the latest few sub-agents. With these, the next page seldom has to look back. */
  get carried(): Speaker[] {
    return [...this.#agents].filter(([thread], at, all) => thread === "" || at >= all.length - CARRIED);
  }

  /** Takes each record in turn. */
  note(record: JournalRecord): void {
    const agent = this.#namedBy(record);
    if (agent !== undefined) this.#agents.set(threadOf(record), agent);
  }

  async of(record: JournalRecord): Promise<string> {
    const thread = threadOf(record);
    while (!this.#agents.has(thread) && this.#unread > 0) await this.#lookBack();
    return this.#agents.get(thread) ?? this.#session.agent;
  }

  async #lookBack(): Promise<void> {
    const from = Math.max(this.#unread - LOOK_BACK, 0);
    const earlier = new Speakers(this.#api, this.#session, from);
    for await (const record of recordsOf(this.#api, this.#session, from, this.#unread)) earlier.note(record);
    for (const [thread, agent] of earlier.#agents) if (!this.#agents.has(thread)) this.#agents.set(thread, agent);
    this.#unread = from;
  }

  #namedBy(record: JournalRecord): string | undefined {
    if (record.type === "run_started") return record.active ?? record.agent;
    if (record.type === "history_rewound") return record.active ?? this.#session.agent;
    return record.type === "handed_off" ? record.to : undefined;
  }
}

function threadOf({ path }: JournalRecord): string {
  return path?.at(-1) ?? "";
}
