import { NonokaError } from "@nonoka/core";
import type { Query } from "./connections.js";

/** The settings that lose commits when they are off, each with how. */
const DURABILITY = {
  fsync: "a power cut can lose commits, or the whole database",
  full_page_writes: "a power cut can damage the database",
  synchronous_commit: "a crash loses the latest commits",
};

const CURRENT_VALUES = Object.keys(DURABILITY)
  .map((name) => `current_setting('${name}')`)
  .join();

/** True, in SQL, if any of them is off. */
export const IS_NOT_DURABLE = `'off' IN (${CURRENT_VALUES})`;

const OLDEST_VERSION = 130_000;

/** One finding, with its fix, for each setting by which the server can lose a commit that it has acknowledged. */
export async function unsafeSettings(query: Query, where: string): Promise<string[]> {
  const [row = []] = await query(`SELECT ${CURRENT_VALUES}`);
  return Object.entries(DURABILITY).flatMap(([name, loss], index) =>
    row[index] === "off"
      ? `Postgres at ${where} has ${name} off, so ${loss}. Set ${name} = on, for this role and database too.`
      : [],
  );
}

export function notDurable(findings: readonly string[]): NonokaError {
  const lines = [
    "This Postgres may lose commits that it has acknowledged, and a finished tool call could then run again.",
    ...findings.map((finding) => `- ${finding}`),
    "If it is durable by other means, say so with assumeDurable: true, or in nonoka.yaml with assume_durable: true beside its url.",
  ];
  return new NonokaError("store_not_durable", lines.join("\n"));
}

export async function assertUsable(query: Query, where: string): Promise<void> {
  const [[version, encoding] = []] = await query(
    "SELECT current_setting('server_version_num'), current_setting('server_encoding')",
  );
  const fault =
    (Number(version) < OLDEST_VERSION && "is older than version 13. Upgrade it") ||
    (encoding !== "UTF8" &&
      encoding !== "SQL_ASCII" &&
      `has this database in ${encoding}, which cannot hold all text. Use one with ENCODING 'UTF8'`);
  if (fault) throw new NonokaError("store_unavailable", `Postgres at ${where} ${fault}.`);
}
