import { CHANGED } from "../database/errors.js";
import { IS_NOT_DURABLE } from "../database/settings.js";

/** A scope and an id may be too long for an index, so their digests are in it. */
export function memoryTables(schema: string): string {
  return `
    CREATE TABLE ${schema}.memories (
      scope_digest bytea NOT NULL,
      id_digest bytea NOT NULL,
      key bigint GENERATED ALWAYS AS IDENTITY,
      created_at float8 NOT NULL,
      term_count integer NOT NULL,
      scope text NOT NULL,
      id text NOT NULL,
      text text NOT NULL,
      metadata text,
      terms bigint[] NOT NULL,
      PRIMARY KEY (scope_digest, id_digest)
    );
    CREATE INDEX memories_by_age ON ${schema}.memories (scope_digest, created_at, key);
    -- With fastupdate, every search would read through the latest entries of all scopes.
    CREATE INDEX memories_by_term ON ${schema}.memories USING gin (terms) WITH (fastupdate = off);

    CREATE FUNCTION ${schema}.assert_unchanged(known_version integer, assume_durable boolean) RETURNS boolean
    LANGUAGE plpgsql STABLE AS $$
    BEGIN
      IF (SELECT max(version) FROM ${schema}.schema_version) <> known_version OR (${IS_NOT_DURABLE} AND NOT assume_durable) THEN
        RAISE 'the schema or the settings have changed' USING ERRCODE = '${CHANGED}';
      END IF;
      RETURN true;
    END $$;`;
}
