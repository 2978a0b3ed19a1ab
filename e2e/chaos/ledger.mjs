// What the world saw of the chaos run. The file and the table both take a second effect as readily as a first.
import { appendFileSync, readFileSync } from "node:fs";

export const CREATE_LEDGER = 'CREATE TABLE ledger (effect text, "sessionId" text, step int)';

/** The line break comes first, so that a line cut short by a kill cannot spoil the next. */
export function appendToLedger(ledger, entry) {
  appendFileSync(ledger, `\n${JSON.stringify(entry)};`);
}

export function readLedger(ledger, containing = "") {
  const lines = readFileSync(ledger, "utf8").split("\n");
  return lines
    .filter((line) => line.endsWith("};") && line.includes(containing))
    .map((line) => JSON.parse(line.slice(0, -1)));
}
