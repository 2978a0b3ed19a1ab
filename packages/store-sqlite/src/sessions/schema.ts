import type { Schema } from "../database/schema.js";

export const SESSIONS_SCHEMA: Schema = {
  part: "sessions",
  tables: ["sessions", "step_updates", "checkpoints"],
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
  -- Keeps a journal together and in order with no index to update.
  position INTEGER PRIMARY KEY,
  session_key INTEGER AS (position >> 32),
  seq INTEGER AS (position & 0xffffffff),
  record TEXT NOT NULL
);

CREATE TABLE checkpoints (
  session_key INTEGER PRIMARY KEY,
  snapshot TEXT NOT NULL
);`,
  ],
};

/** SQL for the rows of `step_updates` that belong to a row of `sessions`. */
export const IN_JOURNAL = "position BETWEEN key << 32 AND (key << 32) + 0xffffffff";

/** SQL for the journal's length. It is one seek, where keeping a count would cost every append a second page. */
export const LENGTH = `coalesce((SELECT (max(position) & 0xffffffff) + 1 FROM step_updates WHERE ${IN_JOURNAL}), 0)`;
