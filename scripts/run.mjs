// Lets `npm start` and `npm test` work on a fresh clone: fetches the pinned pnpm, installs, then runs a script.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { packageManager } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const underNpm = process.env.npm_config_user_agent?.startsWith("npm/");
const pnpm = [process.env.npm_execpath, ...(underNpm ? ["exec", "--yes", "--", packageManager] : [])];
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" };

for (const args of [
  ["install", "--frozen-lockfile"],
  ["run", ...process.argv.slice(2)],
]) {
  const { status } = spawnSync(process.execPath, [...pnpm, ...args], { stdio: "inherit", env });
  if (status !== 0) process.exit(status ?? 1);
}
