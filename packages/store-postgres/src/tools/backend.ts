import pg, { type ClientConfig } from "pg";
import type { Query } from "../database/connections.js";

export const ISOLATIONS = ["read committed", "repeatable read", "serializable"] as const;
export type Isolation = (typeof ISOLATIONS)[number];

/** The server's process that has a transaction, and the transaction's id. */
export type Backend = [pid: string, xid: string];

// The first two end the transaction of a client that is frozen or cut off, so that it does not hold its key for ever.
// The third stops a long statement whose client has died. It needs Postgres 14 and Linux.
const SET_UP = `
  SELECT pg_backend_pid(), pg_current_xact_id(),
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
  const [[pid, xid] = []] = await query(SET_UP, [String(silenceMs)]);
  return [String(pid), String(xid)];
}

/** Closing a connection does not stop its statement. This does, on a connection of its own, since the pool may have none. */
export async function terminate(config: ClientConfig, backend: Backend, timeoutMs: number): Promise<void> {
  // A pool hides its password from a spread.
  const settings = { ...config, password: config.password, connectionTimeoutMillis: timeoutMs };
  const client = new pg.Client({ ...settings, query_timeout: timeoutMs }).on("error", () => {});
  try {
    await client.connect();
    await client.query(TERMINATE, backend);
  } catch {
    // The transaction can no longer commit, and the server will notice that its client has gone.
  } finally {
    client.end().catch(() => {});
  }
}
