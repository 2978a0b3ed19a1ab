import { spawnSync } from "node:child_process";
import { manifestOf, root } from "./workspace.mjs";

export const underNpm = process.env.npm_config_user_agent?.startsWith("npm/");
const launcher = [
  process.env.npm_execpath,
  ...(underNpm ? ["exec", "--yes", "--", manifestOf(root).packageManager] : []),
];

/** Runs pnpm from a package script, and exits if it fails. Under npm, it fetches the pinned version. */
export function pnpm(args, options = {}) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" };
  const { status } = spawnSync(process.execPath, [...launcher, ...args], {
    stdio: "inherit",
    cwd: root,
    env,
    ...options,
  });
  if (status !== 0) process.exit(status ?? 1);
}
