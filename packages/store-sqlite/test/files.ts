import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** The path of a database that does not exist yet, in a folder that goes when the test ends. */
export function newPath(): string {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-sqlite-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "sessions.db");
}
