import pg, { type ClientConfig } from "pg";
import type { Query } from "../database/connections.js";

export const ISOLATIONS = ["read committed", "repeatable read", "serializable"] as const;
export type Isolation = (typeof ISOLATIONS)[number];

/** The server's process that has a transaction, the transaction's id, and the role with which it began. */
export type Backend = Record<"pid" | "xid" | "role", string>;

// The two timeouts end the transaction of a client that is frozen or cut off, so that it does not hold its key for ever.
// The connection check stops a long statement whose client has died. It needs Postgres 14 and Linux.
const SET_UP = `
  SELECT pg_backend_pid(), pg_current_xact_id(), current_setting('role'),
    set_config('idle_in_transaction_session_timeout', $1, true),
    set_config('tcp_user_timeout', $1, true),
    CASE WHEN current_setting('server_version_num')::int >= 140000 AND version() LIKE '%linux%'
      THEN set_config('client_connection_check_interval', '1000', true) END`;

// Behind a pooler the process may be serving someone else by now, hence the transaction's id.
const TERMINATE = `
  SELECT pg_terminate_backend(pid) FROM pg_catalog.pg_stat_activity
  WHERE pid = $1 AND backend_xid::text = ($2::numeric % 4294967296)::text`;

export async function begin(query: Query, isolation: Isolation | undefined, silenceMs: number): Promise<Backend> {
  await query(isolation ? `BEGIN ISOLATION LEVEL ${isolation}` : "BEGIN");
  const [[pid, xid, role] = []] = await query(SET_UP, [String(silenceMs)]);
  return { pid: String(pid), xid: String(xid), role: String(role) };
}

/** Closing a connection does not stop its statement. This does. If it fails, the transaction still cannot commit. */
export async function terminate(config: ClientConfig, { pid, xid }: Backend, timeoutMs: number): Promise<void> {
  await countOnOwnConnection(config, TERMINATE, [pid, xid], timeoutMs);
}

/** False if the server cannot be asked. */
export async function isGone(config: ClientConfig, { pid }: Backend, timeoutMs: number): Promise<boolean> {
  return (
    (await countOnOwnConnection(config, "SELECT FROM pg_catalog.pg_stat_activity WHERE pid = $1", [pid], timeoutMs)) ===
    0
  );
}

/** Counts a statement's rows on a connection of its own, since the pool may have none. Null if it fails. */
async function countOnOwnConnection(
  config: ClientConfig,
  text: string,
  values: string[],
  timeoutMs: number,
): Promise<number | null> {
  // A pool hides its password from a spread.
  const settings = { ...config, password: config.password, connectionTimeoutMillis: timeoutMs };
  const client = new pg.Client({ ...settings, query_timeout: timeoutMs }).on("error", () => {});
  try {
    await client.connect();
    return (await client.query(text, values)).rowCount;
  } catch {
    return null;
  } finally {
    client.end().catch(() => {});
  }
}
