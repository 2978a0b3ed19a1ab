import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const tsc = fileURLToPath(new URL("../node_modules/typescript/bin/tsc", import.meta.url));

/** The compiler's complaints about a project, or "" if it has none. */
export function compile(folder) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "--project", folder, "--pretty", "false"], {
    encoding: "utf8",
  });
  return status === 0 ? "" : stdout + stderr || `tsc ended with ${status}`;
}
