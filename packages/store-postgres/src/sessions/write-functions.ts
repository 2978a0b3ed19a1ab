import { CHANGED } from "../database/errors.js";
import { IS_NOT_DURABLE } from "../database/settings.js";
import { NOW } from "../database/sql.js";

// Every change to a session is one of the operations below. They run on the server, so that a batch of them is one
// statement: one round trip, one commit, and no lock that a frozen client could keep. In each, `op` is the operation,
// `s` is its session's row, which is locked and afterwards saved, and `result` is what the store's method is to give.

/** How long the row of a session that never got a record outlasts its lease. */
const UNUSED_MS = 24 * 60 * 60 * 1000;
const HOLDS = "s.lease_token = op.token AND s.lease_until IS NOT NULL";
const OK = "jsonb_build_object('status', 'ok', 'unread', s.posted - s.consumed)";
const DIGEST = "sha256(convert_to(op.id, 'UTF8'))";

function operations(schema: string): Record<string, string> {
  return {
    acquire: `
      IF s.lease_until > now_ms AND s.lease_token <> op.token AND s.lease_token IS DISTINCT FROM op.replace THEN
        result := jsonb_build_object('status', 'busy', 'token', s.lease_token, 'holder', s.lease_holder);
        is_changed := false;
      ELSE
        s.lease_token := op.token; s.lease_holder := op.holder; s.lease_until := now_ms + op.ms; s.last_seq := NULL;
        result := jsonb_build_object('status', 'acquired', 'length', s.length, 'unread', s.posted - s.consumed,
          'tombstone', (SELECT text FROM ${schema}.tombstones WHERE id_digest = ${DIGEST} AND expires_at > now_ms));
      END IF;`,

    append: `
      IF ${HOLDS} AND op.seq = s.length THEN
        INSERT INTO ${schema}.records SELECT s.key, op.seq + n - 1, record
          FROM unnest(texts[op.first : op.first + op.count - 1]) WITH ORDINALITY AS added (record, n);
        s.last_seq := op.seq; s.length := op.seq + op.count; s.inbox_until := NULL;
        s.lease_until := CASE WHEN op.release THEN NULL ELSE now_ms + op.ms END;
        IF op.summary IS NOT NULL THEN
          s.summary := texts[op.summary]; s.agent := op.agent; s.owner := op.owner; s.tenant := op.tenant;
          s.status := op.status; s.created_at := op.created_at; s.wake_at := op.wake_at; s.retention_ms := op.retention_ms;
        END IF;
        IF op.snapshot IS NOT NULL THEN
          INSERT INTO ${schema}.snapshots VALUES (s.key, texts[op.snapshot])
            ON CONFLICT (session_key) DO UPDATE SET snapshot = excluded.snapshot;
        END IF;
        IF op.blobs IS NOT NULL THEN
          INSERT INTO ${schema}.blobs SELECT s.key, key, substr(bytes, at + 1, size)
            FROM jsonb_to_recordset(op.blobs) AS blob (key text, at integer, size integer) ON CONFLICT DO NOTHING;
        END IF;
        IF least(op.consumed, s.posted) > s.consumed AND op.consumed IS NOT NULL THEN
          UPDATE ${schema}.inbox SET text = NULL WHERE session_key = s.key AND position > s.consumed AND position <= op.consumed;
          s.consumed := least(op.consumed, s.posted);
          s.unread_since := (SELECT at FROM ${schema}.inbox WHERE session_key = s.key AND position = s.consumed + 1);
        END IF;
        result := ${OK};
      ELSE
        is_changed := false;
        -- The last append again, whose answer was lost.
        IF s.lease_token = op.token AND op.seq = s.last_seq AND op.seq + op.count = s.length THEN result := ${OK}; END IF;
      END IF;`,

    renew: `
      is_changed := ${HOLDS};
      IF is_changed THEN s.lease_until := now_ms + op.ms; result := ${OK}; END IF;`,

    release: `
      is_changed := ${HOLDS};
      s.lease_until := NULL;`,

    post: `
      is_changed := false;
      IF s.length = 0 AND op.ms IS NULL THEN result := '"no_session"';
      ELSIF EXISTS (SELECT FROM ${schema}.inbox WHERE session_key = s.key AND id = op.entry) THEN result := '"duplicate"';
      ELSIF s.posted - s.consumed >= op.max_unread THEN result := '"full"';
      ELSE
        is_changed := true; s.posted := s.posted + 1; s.unread_since := coalesce(s.unread_since, now_ms);
        IF s.length = 0 THEN s.inbox_until := greatest(s.inbox_until, now_ms + op.ms); END IF;
        INSERT INTO ${schema}.inbox VALUES (s.key, s.posted, op.entry, now_ms, texts[op.first]);
        result := '"added"';
      END IF;`,

    delete: `
      is_changed := false;
      IF ${HOLDS} THEN
        PERFORM ${schema}.erase(s.key);
        IF op.first IS NOT NULL THEN
          INSERT INTO ${schema}.tombstones VALUES (${DIGEST}, texts[op.first], now_ms + op.ms)
            ON CONFLICT (id_digest) DO UPDATE SET text = excluded.text, expires_at = excluded.expires_at;
        END IF;
        result := 'true';
      END IF;`,
  };
}

export function writeFunctions(schema: string): string {
  const cases = Object.entries(operations(schema)).map(([kind, body]) => `WHEN '${kind}' THEN ${body}`);
  // Plans are kept, and one that was made while a table was small must not go on scanning it.
  const settings = "LANGUAGE plpgsql SET enable_seqscan = off";
  return `
    CREATE FUNCTION ${schema}.erase(erased bigint) RETURNS void ${settings} AS $$
    BEGIN
      DELETE FROM ${schema}.sessions WHERE key = erased;
      DELETE FROM ${schema}.records WHERE session_key = erased;
      DELETE FROM ${schema}.snapshots WHERE session_key = erased;
      DELETE FROM ${schema}.blobs WHERE session_key = erased;
      DELETE FROM ${schema}.inbox WHERE session_key = erased;
    END $$;

    -- Removes up to so many expired sessions, and as many tombstones. Says whether there may be more.
    CREATE FUNCTION ${schema}.sweep(most integer) RETURNS boolean ${settings} AS $$
    DECLARE now_ms float8 := ${NOW}; erased integer; forgotten integer;
    BEGIN
      PERFORM ${schema}.erase(key) FROM
        (SELECT key FROM ${schema}.sessions WHERE expires_at <= now_ms LIMIT most FOR UPDATE SKIP LOCKED) AS expired;
      GET DIAGNOSTICS erased = ROW_COUNT;
      DELETE FROM ${schema}.tombstones WHERE id_digest IN
        (SELECT id_digest FROM ${schema}.tombstones WHERE expires_at <= now_ms LIMIT most FOR UPDATE SKIP LOCKED);
      GET DIAGNOSTICS forgotten = ROW_COUNT;
      RETURN greatest(erased, forgotten) = most;
    END $$;

    CREATE FUNCTION ${schema}.write(known_version integer, assume_durable boolean, ops jsonb, joined text, bytes bytea)
    RETURNS jsonb ${settings} AS $$
    DECLARE
      texts text[] := string_to_array(joined, chr(2));
      op record; s ${schema}.sessions; now_ms float8; is_changed boolean; result jsonb; results jsonb[] := '{}';
    BEGIN
      IF (SELECT max(version) FROM ${schema}.schema_version) <> known_version OR (${IS_NOT_DURABLE} AND NOT assume_durable) THEN
        RAISE 'the schema or the settings have changed' USING ERRCODE = '${CHANGED}';
      END IF;

      FOR op IN SELECT * FROM jsonb_to_recordset(ops) AS op (
        kind text, id text, token text, holder text, replace text, ms float8, seq integer, first integer, count integer,
        release boolean, consumed bigint, summary integer, snapshot integer, blobs jsonb, entry text, max_unread float8,
        agent text, owner text, tenant text, status text, created_at float8, wake_at float8, retention_ms float8
      ) LOOP
        LOOP
          SELECT * INTO s FROM ${schema}.sessions WHERE id = op.id FOR NO KEY UPDATE;
          now_ms := ${NOW};
          IF s.expires_at <= now_ms THEN PERFORM ${schema}.erase(s.key); s := NULL; END IF;
          EXIT WHEN s.key IS NOT NULL OR NOT (op.kind = 'acquire' OR (op.kind = 'post' AND op.ms IS NOT NULL));
          INSERT INTO ${schema}.sessions (id, expires_at) VALUES (op.id, now_ms + ${UNUSED_MS}) ON CONFLICT DO NOTHING;
        END LOOP;
        IF s.inbox_until <= now_ms THEN
          DELETE FROM ${schema}.inbox WHERE session_key = s.key;
          UPDATE ${schema}.sessions SET consumed = posted, unread_since = NULL, inbox_until = NULL WHERE key = s.key RETURNING * INTO s;
        END IF;

        result := NULL; is_changed := true;
        IF s.key IS NOT NULL THEN
          CASE op.kind ${cases.join("\n")}
          END CASE;
        END IF;
        results := array_append(results, result);
        CONTINUE WHEN s.key IS NULL OR is_changed IS NOT TRUE;

        s.due_at := CASE WHEN s.length > 0 THEN least(s.wake_at, s.unread_since) END;
        s.expires_at := CASE
          WHEN s.length = 0 THEN greatest(s.inbox_until, s.lease_until + ${UNUSED_MS}, now_ms)
          WHEN s.due_at IS NULL AND s.status IN ('completed', 'failed', 'cancelled') THEN coalesce(s.lease_until, now_ms) + s.retention_ms
        END;
        UPDATE ${schema}.sessions SET ${SAVED.map((column) => `${column} = s.${column}`)} WHERE key = s.key;
      END LOOP;
      RETURN to_jsonb(results);
    END $$;`;
}

const SAVED = [
  ...[
    "length",
    "last_seq",
    "lease_token",
    "lease_holder",
    "lease_until",
    "posted",
    "consumed",
    "unread_since",
    "inbox_until",
  ],
  ...["summary", "agent", "owner", "tenant", "status", "created_at", "wake_at", "due_at", "retention_ms", "expires_at"],
];
