import { hashOf } from "../database/sql.js";

export function toolTables(schema: string): string {
  return `
    CREATE TABLE ${schema}.tool_keys (
      key text COLLATE "C" PRIMARY KEY,
      tool text NOT NULL,
      owner text,
      tenant text,
      created_at float8 NOT NULL,
      result text -- null only inside the transaction that adds the row
    );
    CREATE INDEX tool_keys_by_age ON ${schema}.tool_keys (created_at);
    CREATE INDEX tool_keys_by_owner ON ${schema}.tool_keys (${hashOf("owner")}) WHERE owner IS NOT NULL;`;
}
