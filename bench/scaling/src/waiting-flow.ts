import { type CheckpointStore, event, workflow } from "@nonoka/core";
import { redisStore } from "@nonoka/store-redis";
import { sqliteStore } from "@nonoka/store-sqlite";
import { z } from "zod";

export const go = event("go", z.object({}));

/** Gives the time at which it woke. */
export const sleeper = workflow({
  name: "sleeper",
  input: z.object({ ms: z.number() }),
  async run(w, { ms }) {
    await w.waitFor("go", go, { timeout: ms });
    return w.now("woke");
  },
});

/** `place` is a SQLite file, or a Redis url and a prefix with a space between. */
export function openStore(place: string): CheckpointStore {
  const [url = "", prefix] = place.split(" ");
  return url.startsWith("redis:") ? redisStore({ url, prefix }) : sqliteStore({ path: place });
}
