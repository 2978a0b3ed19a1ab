import { isObject } from "../json/json.js";
import { emptyUsage } from "../models/usage.js";
import type { SessionRow, SessionSummary } from "./session-index.js";

type Known = Partial<Pick<SessionSummary, "agent" | "owner" | "tenant" | "status" | "createdAt">>;

/**
 * Reads a summary that was stored as JSON. One that is damaged must not fail a whole listing, so it is made up from
 * what the store has beside it, such as its index's columns.
 *
 * @example
 * ```ts
 * parseSummary("{ cut off", { agent: "support" }).damaged; // true
 * ```
 */
export function parseSummary(json: string, known: Known): SessionSummary & Pick<SessionRow, "damaged"> {
  try {
    const summary: unknown = JSON.parse(json);
    if (isSummary(summary)) return summary;
  } catch {}
  const { agent = "", owner, tenant, status = "failed", createdAt = 0 } = known;
  const blank = { paradigm: "react", title: "", usage: emptyUsage(), pending: 0 } as const;
  return { ...blank, agent, owner, tenant, status, createdAt, updatedAt: createdAt, damaged: true };
}

function isSummary(value: unknown): value is SessionSummary {
  if (!isObject(value)) return false;
  const { agent, status, title, createdAt, usage } = value;
  return (
    [agent, status, title].every((text) => typeof text === "string") && typeof createdAt === "number" && isObject(usage)
  );
}
