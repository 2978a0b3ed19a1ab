import { join } from "node:path";
import type { Clock } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { scriptedModel } from "@nonoka/testing";
import { Books } from "../books.js";
import { script } from "./script.js";
import { narrate, say } from "./story.js";

/** What every process opens. In production, leave `clock` out and give a real provider. */
export function openOffice(folder: string, clock: Clock): { runner: Runner; books: Books } {
  const books = new Books(join(folder, "books.db"));
  const runner = new Runner({
    checkpoint: sqliteStore({ path: join(folder, "sessions.db") }),
    providers: [scriptedModel(script)],
    clock,
    hooks: { onEvent: (event, run) => narrate(clock, event, run) },
    // It is called at least once for each pending call, so the inbox drops repeats.
    onPending({ id, tool, kind }, { sessionId }) {
      if (books.addNotice(sessionId, id)) say(clock, sessionId, `the manager is told: ${tool} waits (${kind})`);
    },
  });
  return { runner, books };
}
