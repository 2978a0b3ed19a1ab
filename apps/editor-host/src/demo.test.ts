import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, it } from "vitest";

const demo = fileURLToPath(new URL("../dist/demo.js", import.meta.url));

it("refuses an unattested edit and sends an early answer back until the tests pass", { timeout: 180_000 }, async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [demo], { env: { PATH: process.env.PATH } });

  expect(stdout).toContain("Model: scripted");
  expect(stdout.match(/runs edit_file|refused \(\w+\)|sent back|exit code \d(?=\n)|answer: /g)).toEqual([
    "runs edit_file",
    "refused (invalid_receipt)",
    "sent back",
    "exit code 1",
    "sent back",
    "runs edit_file",
    "exit code 0",
    "answer: ",
  ]);
  expect(new Set(stdout.match(/Process \d+/g)).size).toBe(7);
  expect(stdout).toContain('title.trim().toLowerCase().replaceAll(" ", "-")');
  expect(readFileSync(new URL("../project/slug.mjs", import.meta.url), "utf8")).not.toContain("trim");
});
