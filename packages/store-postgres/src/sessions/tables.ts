import { hashOf } from "../database/sql.js";

const LISTINGS = [[], ["status"], ["agent"], ["agent", "status"], ["owner"], ["tenant"], ["tenant", "status"]];

/** No indexed column changes while a run goes on, and pages have room to spare, so an append rewrites its row in place. */
export function sessionTables(schema: string): string {
  const listings = LISTINGS.map((fields) => {
    const columns = [...fields.map((field) => (field === "status" ? field : hashOf(field))), "created_at", "id"];
    return `CREATE INDEX sessions_by_${fields.join("_") || "time"} ON ${schema}.sessions (${columns});`;
  });
  return `
    CREATE TABLE ${schema}.sessions (
      key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      id text COLLATE "C" NOT NULL UNIQUE,
      length integer NOT NULL DEFAULT 0,
      last_seq integer, -- where the last append began, under this lease
      lease_token text,
      lease_holder text,
      lease_until float8, -- null once the lease has been released
      agent text,
      owner text,
      tenant text,
      status text,
      created_at float8,
      summary text,
      wake_at float8,
      posted integer NOT NULL DEFAULT 0,
      consumed integer NOT NULL DEFAULT 0,
      unread_since float8,
      inbox_until float8, -- of a session that has no records yet
      due_at float8,
      retention_ms float8,
      expires_at float8
    ) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02);
    ${listings.join("\n")}
    CREATE INDEX sessions_due ON ${schema}.sessions (due_at, id) WHERE due_at IS NOT NULL;
    CREATE INDEX sessions_unread ON ${schema}.sessions (due_at, id) WHERE unread_since IS NOT NULL;
    CREATE INDEX sessions_expiring ON ${schema}.sessions (expires_at) WHERE expires_at IS NOT NULL;

    CREATE TABLE ${schema}.records (session_key bigint, seq integer, record text NOT NULL, PRIMARY KEY (session_key, seq));
    CREATE TABLE ${schema}.snapshots (session_key bigint PRIMARY KEY, snapshot text NOT NULL);
    CREATE TABLE ${schema}.blobs (session_key bigint, key text COLLATE "C", data bytea NOT NULL, PRIMARY KEY (session_key, key));
    ALTER TABLE ${schema}.blobs ALTER data SET STORAGE EXTERNAL; -- images are compressed already
    CREATE TABLE ${schema}.inbox (
      session_key bigint,
      position integer,
      id text COLLATE "C" NOT NULL,
      at float8 NOT NULL,
      text text, -- null once it has been consumed
      PRIMARY KEY (session_key, position),
      UNIQUE (session_key, id)
    );
    CREATE TABLE ${schema}.tombstones (id_digest bytea PRIMARY KEY, text text NOT NULL, expires_at float8 NOT NULL);
    CREATE INDEX tombstones_expiring ON ${schema}.tombstones (expires_at);
    -- A row that stays, so that the table has a page before the disk is full, and a delete needs no new one.
    INSERT INTO ${schema}.tombstones VALUES ('', '', 'infinity');`;
}
