import { NonokaError } from "@nonoka/core";
import type { Args, Connection } from "../server/connection.js";
import type { Script } from "../server/script.js";
import { sessionKeys } from "./keys.js";
import { type Marks, markNames } from "./marks.js";
import type { Reply } from "./observe.js";
import { UPGRADE } from "./upgrade.js";

interface Write {
  /** Waits for a replica. */
  sync?: boolean;
  /** A full Redis refuses the write, and so its marks too. Other writes must get through, so that deleting works. */
  addsData?: boolean;
  /** A mark that has been found in the index. */
  found?: string;
  /** Announces anything else that the script has asked for, given the details of its reply. */
  announce?: (details: Reply) => Promise<void>;
}

export interface WriteResult<Details = Reply> {
  outcome: string;
  details: Details;
}

/** Outcomes that promise the caller nothing, and so wait for no replica. A repeat of a write does wait. */
const REFUSALS = ["outdated", "unannounced", "incomplete", "fenced", "full", "no_session"];
/** An attempt is repeated only if another process changed the session's marks within one round trip. */
const MAX_ATTEMPTS = 50;

/** Runs a script that may change a session. If it first needs an upgrade or an entry in the index, sees to that. */
export class SessionWriter {
  readonly #redis: Connection;
  readonly #marks: Marks;

  constructor(redis: Connection, marks: Marks) {
    this.#redis = redis;
    this.#marks = marks;
  }

  /** `args` is called for each attempt. */
  async run<Details = Reply>(
    script: Script,
    id: string,
    args: () => Args,
    { sync, addsData, found, announce }: Write = {},
  ): Promise<WriteResult<Details>> {
    const keys = sessionKeys(this.#redis, id);
    const offered = found ? [found] : [];
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const all = [offered.join(" "), ...args()];
      const [outcome, marks, ...details] = await (sync
        ? this.#redis.runSynced<Reply>(script, keys, all, ([first]) => !REFUSALS.includes(String(first)))
        : this.#redis.run<Reply>(script, keys, all));
      const names = markNames(marks);
      if (outcome === "outdated") await this.run(UPGRADE, id, () => []);
      else if (outcome === "unannounced") {
        await Promise.all([this.#marks.add(id, names, { evenIfFull: !addsData }), announce?.(details)]);
        offered.push(...names);
      } else {
        this.#marks.removeLater(id, names);
        return { outcome: String(outcome), details: details as Details };
      }
    }
    throw new NonokaError("store_unavailable", `Session "${id}" is being changed too often to write to. Try again.`);
  }
}
