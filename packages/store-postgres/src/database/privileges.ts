import type { Query } from "./connections.js";

/** The rights that a role lacks on the schema's tables, such as "INSERT on records". The connection's role by default. */
export async function missingPrivileges(query: Query, schema: string, role?: string): Promise<string[]> {
  const rows = await query(
    `SELECT privilege || ' on ' || relname
     FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace,
       unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege
     WHERE nspname = $1 AND relkind = 'r' AND relname <> 'schema_version'
       AND NOT has_table_privilege(coalesce($2::name, current_user), c.oid, privilege)
     ORDER BY relname, privilege`,
    [schema, role],
  );
  return rows.map(([missing]) => String(missing));
}
