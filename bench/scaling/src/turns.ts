// CPU and bytes per turn on SQLite as a session grows, with and without compaction.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { sqliteStore } from "@nonoka/store-sqlite";
import { cpuMicroseconds, inScratchFolder, medians } from "./harness.js";
import { runTurns } from "./workload.js";

/** Every row takes this many turns in all, so that fixed costs weigh the same. */
const TOTAL_TURNS = 10_000;

await inScratchFolder(async (folder) => {
  const path = join(folder, "sessions.db");
  console.log(
    "| Context limit | Turns in a session | CPU per turn, µs | Ratio | Bytes per turn | Ratio |\n|---|--:|--:|--:|--:|--:|",
  );
  for (const maxContextTokens of [undefined, 32_000]) {
    const lengths = maxContextTokens ? [100, 1000, 5000] : [100, 1000, 10_000];
    const bytes: number[] = [];
    const cpu = await medians(
      lengths.map((turns, index) => async () => {
        const spent = await cpuMicroseconds(async () =>
          (await runTurns(sqliteStore({ path }), TOTAL_TURNS / turns, turns, { maxContextTokens })).close(),
        );
        bytes[index] = statSync(path).size / TOTAL_TURNS;
        rmSync(path);
        return spent / TOTAL_TURNS;
      }),
    );
    const cells = (values: number[], index: number): string =>
      `${values[index]?.toFixed(0)} | ${(Number(values[index]) / Number(values[0])).toFixed(2)}`;
    for (const [index, turns] of lengths.entries())
      console.log(`| ${maxContextTokens ?? "none"} | ${turns} | ${cells(cpu, index)} | ${cells(bytes, index)} |`);
  }
});
