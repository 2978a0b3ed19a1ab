import type { Logger } from "@nonoka/runtime";

const REPEAT_AFTER_MS = 60_000;

/** Tells of each error once a minute. A client that is reconnecting fails in the same way twice a second. */
export function withoutRepeats(logger: Pick<Logger, "error">): Pick<Logger, "error"> {
  const seen = new Set<unknown>();
  return {
    error(fields, message) {
      const { error } = fields as { error?: unknown };
      if (seen.has(error)) return;
      seen.add(error);
      setTimeout(() => seen.delete(error), REPEAT_AFTER_MS).unref();
      logger.error(fields, message);
    },
  };
}
