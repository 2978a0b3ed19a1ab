// What a user does first with an installed Nonoka.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { libraries } from "../workspace.mjs";

export function useCommand({ bin }) {
  bin("nonoka", "init");
  const result = JSON.parse(bin("nonoka", "run", "--json", "Where is order 7?"));
  assert.equal(result.status, "completed");
  assert.match(result.data, /teapot/);
  assert.ok(bin("nonoka", "sessions", "list", "--json").includes(result.sessionId), "The session was not stored.");
}

/** Compiles and runs consumer.ts, with an import of every package added so that each one's types are checked. */
export function useLibraries({ bin, run, write }, specifierOf) {
  const source = readFileSync(join(import.meta.dirname, "consumer.ts"), "utf8");
  const everyPackage = libraries.map(({ name }, at) => `export * as package${at} from "@nonoka/${name}";\n`).join("");
  write(
    "consumer.ts",
    (source + everyPackage).replace(/(?<=")@nonoka\/([\w-]+)/g, (_, name) => specifierOf(name)),
  );
  const compilerOptions = {
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: false,
  };
  write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["consumer.ts"] }));
  bin("tsc");
  assert.equal(run("node", "consumer.js"), "paused\n[ 6400 ] Refunded.\n");
}
