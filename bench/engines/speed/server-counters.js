// What Postgres itself saw and spent. Both engines are read in the same way.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Counting costs the server time for each statement, so it is off until `countStatements`. */
export const SETTINGS = {
  shared_preload_libraries: "pg_stat_statements",
  compute_query_id: "off",
  "pg_stat_statements.track": "all",
};

export async function countStatements(server, database) {
  await server.sql("CREATE EXTENSION IF NOT EXISTS pg_stat_statements");
  await server.sql(`ALTER DATABASE ${database.name} SET compute_query_id = on`);
}

/** Only a transaction that writes takes an id, so the next id counts the commits that must be synced. */
export async function readStatements(server) {
  const [row] = await server.sql(`
    SELECT coalesce(sum(calls) FILTER (WHERE toplevel), 0)::float8 AS statements,
      coalesce(sum(calls), 0)::float8 AS "withNested",
      pg_snapshot_xmax(pg_current_snapshot())::text::float8 AS commits
    FROM pg_stat_statements`);
  return row;
}

const TICK_US = 1e6 / Number(execFileSync("getconf", ["CLK_TCK"]));

/** The CPU of all of the server's processes, and of those that have ended. */
export function readServerCpu(server) {
  const [parent] = readFileSync(join(server.folder, "data/postmaster.pid"), "utf8").split("\n");
  const children = execFileSync("ps", ["-o", "pid=", "--ppid", parent], { encoding: "utf8" }).match(/\d+/g);
  return { serverCpuUs: [parent, ...children].reduce((sum, pid) => sum + ticksOf(pid), 0) * TICK_US };
}

function ticksOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
    return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return 0;
    throw error;
  }
}
