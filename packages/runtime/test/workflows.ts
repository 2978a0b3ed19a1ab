import { event, workflow } from "@nonoka/core";
import { memoryStore } from "@nonoka/runtime";
import { testClock } from "@nonoka/testing";
import { z } from "zod";
import { QUICK, setUp } from "./kit.js";

export const START = Date.parse("2031-03-04T08:00:00Z");
export const DAY = 86_400_000;
export const S = { sessionId: "s" };

export const paid = event("paid", z.object({ cents: z.number() }));

export function flowOf(run, options = {}) {
  return workflow({ name: "flow", defaultRetry: QUICK, run, ...options });
}

/** A Runner on a test clock. `again()` gives another on the same store, as a new process would be. */
export function inTime({ script = [], checkpoint = memoryStore(), ...options } = {}) {
  const clock = testClock(START);
  const again = (more = {}) => setUp(script, { checkpoint, clock, ...options, ...more });
  return { ...again(), clock, again: (more) => again(more).runner };
}

/** A store that counts the records that are read from it. */
export function countingReads(store) {
  const counted = {
    ...store,
    recordsRead: 0,
    async read(...args) {
      const page = await store.read(...args);
      counted.recordsRead += page.records.length;
      return page;
    },
  };
  return counted;
}
