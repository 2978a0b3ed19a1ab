import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { onTestFinished } from "vitest";

/** The project's own store, to fill from the test. */
export function storeOf(project, options = {}) {
  const store = sqliteStore({ path: project.path(".nonoka/sessions.db") });
  const runner = new Runner({ checkpoint: store, ...options });
  onTestFinished(() => runner.close());
  return { store, runner };
}

/** Writes to a session behind the runtime's back. */
export async function forge(store, sessionId: string, write: { summary: object; records?: string[] }) {
  const lease = { token: "forged", holder: "test", ttlMs: 600_000 };
  const { length } = await store.acquire(sessionId, lease);
  await store.append(sessionId, { ...lease, seq: length, records: [], sync: true, release: true, ...write });
}

/** Leaves a session's journal whole, and its index row unreadable. */
export async function damageRow(store, sessionId: string) {
  await forge(store, sessionId, { summary: { ...(await store.describe(sessionId)), usage: "lost" } });
}
