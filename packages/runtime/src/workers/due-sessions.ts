import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type Environment, ownTime } from "../sessions/environment.js";
import { infoOf, type SessionInfo } from "../sessions/list.js";

const PAGE = 100;

/**
 * Goes through the sessions that are due. Those that a worker cannot take up, say after a bad deploy, stay at the
 * front. So that they do not slow every look down, a quick one begins after the pages that had nothing else.
 */
export class DueSessions {
  readonly #env: Environment;
  #stuckUpTo: string | undefined;

  constructor(env: Environment) {
    this.#env = env;
  }

  /** `take` says whether it has done anything with the session. */
  async visit(isQuick: boolean, take: (session: SessionInfo) => Promise<boolean>): Promise<void> {
    const env = this.#env;
    if (!isQuick) this.#stuckUpTo = undefined;
    let cursor = this.#stuckUpTo;
    let hasTaken = false;
    while (!env.closed) {
      const page = await env.store.due({ limit: PAGE, cursor, now: ownTime(env) });
      for (const row of page.rows) hasTaken = (await take(infoOf(env, row))) || hasTaken;
      cursor = page.cursor;
      if (cursor === undefined) return;
      if (!hasTaken) this.#stuckUpTo = cursor;
      await yieldToEventLoop();
    }
  }
}
