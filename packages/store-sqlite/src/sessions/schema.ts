import type { Schema } from "../database/schema.js";

export const SESSIONS_SCHEMA: Schema = {
  part: "sessions",
  tables: [
    "sessions",
    "step_updates",
    "checkpoints",
    "session_blobs",
    "session_inbox",
    "session_remains",
    "session_tombstones",
  ],
  migrations: [
    `
CREATE TABLE sessions (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  -- Null until the first record.
  agent TEXT,
  owner TEXT,
  status TEXT,
  created_at INTEGER,
  summary TEXT,
  -- The token outlives its lease, so that a releasing append can be repeated.
  lease_token TEXT NOT NULL,
  lease_holder TEXT NOT NULL,
  lease_expires_at INTEGER,
  cancelled_run INTEGER
);
CREATE INDEX sessions_by_status ON sessions (status, created_at) WHERE status IS NOT NULL;
CREATE INDEX sessions_by_agent ON sessions (agent, status, created_at) WHERE agent IS NOT NULL;
CREATE INDEX sessions_by_owner ON sessions (owner, status, created_at) WHERE owner IS NOT NULL;
CREATE INDEX sessions_by_owner_agent ON sessions (owner, agent, status, created_at) WHERE owner IS NOT NULL;

CREATE TABLE step_updates (
  -- Rows lie in the order of their arrival, so a commit that many sessions share writes few pages.
  -- In a file that began as format 1 this is the primary key, and the same statements serve.
  position INTEGER NOT NULL UNIQUE,
  session_key INTEGER AS (position >> 32),
  seq INTEGER AS (position & 0xffffffff),
  record TEXT NOT NULL
);

CREATE TABLE checkpoints (
  session_key INTEGER PRIMARY KEY,
  snapshot TEXT NOT NULL
);`,
    `
-- The length when the row was last written. Unsynced appends may have added records since.
ALTER TABLE sessions ADD COLUMN length INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN tenant TEXT;
-- The position of the last append with no records under this lease, which leaves nothing else to know its repeat by.
ALTER TABLE sessions ADD COLUMN empty_append_seq INTEGER;
-- The inbox's last position, and how many entries up to it are unread.
ALTER TABLE sessions ADD COLUMN posted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;
-- Set only while the session has an inbox and no records.
ALTER TABLE sessions ADD COLUMN inbox_expires_at INTEGER;
ALTER TABLE sessions ADD COLUMN wake_at INTEGER;
-- The earlier of wake_at and the oldest unread entry's time.
ALTER TABLE sessions ADD COLUMN due_at INTEGER;

CREATE TABLE session_inbox (
  session_key INTEGER NOT NULL,
  position INTEGER NOT NULL,
  id TEXT NOT NULL,
  at INTEGER NOT NULL,
  -- Null once consumed. The row stays, so that its id is still known.
  text TEXT,
  PRIMARY KEY (session_key, position),
  UNIQUE (session_key, id)
);

CREATE TABLE session_blobs (
  session_key INTEGER NOT NULL,
  blob_key TEXT NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (session_key, blob_key)
);

-- Deleted sessions that may still have rows in the other tables.
CREATE TABLE session_remains (session_key INTEGER PRIMARY KEY);

CREATE TABLE session_tombstones (
  id TEXT PRIMARY KEY NOT NULL,
  expires_at INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX session_tombstones_by_expiry ON session_tombstones (expires_at);

-- A session with a summary has had a record, even if none is left.
UPDATE sessions SET length = coalesce(
  (SELECT (max(position) & 0xffffffff) + 1 FROM step_updates WHERE position BETWEEN key << 32 AND (key << 32) + 0xffffffff),
  summary IS NOT NULL
);

INSERT INTO session_inbox
  SELECT key, 1, 'cancel-' || cancelled_run, unixepoch() * 1000, json_object('type', 'cancel', 'run', cancelled_run)
  FROM sessions WHERE cancelled_run IS NOT NULL AND status IN ('running', 'paused');
UPDATE sessions SET posted = 1, unread = 1, due_at = at FROM session_inbox WHERE session_key = key;
-- Emptied, not dropped: SQLite refuses to drop a column while any view in the file, ours or not, is broken.
UPDATE sessions SET cancelled_run = NULL WHERE cancelled_run IS NOT NULL;

CREATE INDEX sessions_by_tenant ON sessions (tenant, status, created_at) WHERE tenant IS NOT NULL;
CREATE INDEX sessions_by_tenant_agent ON sessions (tenant, agent, status, created_at) WHERE tenant IS NOT NULL;
CREATE INDEX sessions_by_tenant_owner ON sessions (tenant, owner, status, created_at)
  WHERE tenant IS NOT NULL AND owner IS NOT NULL;
CREATE INDEX sessions_by_tenant_owner_agent ON sessions (tenant, owner, agent, status, created_at)
  WHERE tenant IS NOT NULL AND owner IS NOT NULL;
CREATE INDEX sessions_by_due ON sessions (lease_expires_at, unread > 0, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX sessions_by_inbox_expiry ON sessions (inbox_expires_at) WHERE inbox_expires_at IS NOT NULL;`,
  ],
};

/** SQL for the rows of `step_updates` that belong to a row of `sessions`. */
export const IN_JOURNAL = "position BETWEEN key << 32 AND (key << 32) + 0xffffffff";

/**
 * SQL for the journal's true length. The row's count outlasts lost records, and the last record covers the unsynced
 * appends, which leave the row alone because it would be one more page to write.
 */
export const LENGTH = `max(CAST(length AS INTEGER), coalesce((SELECT (max(position) & 0xffffffff) + 1 FROM step_updates WHERE ${IN_JOURNAL}), 0))`;
