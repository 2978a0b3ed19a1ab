// npm runs `prepare`, but not `prepack`, when it installs from git. pnpm runs `prepack` itself.
import { resolve, sep } from "node:path";
import { pnpm, underNpm } from "../pnpm.mjs";
import { root } from "../workspace.mjs";

// An install that was started inside the checkout is not another project's, and must leave the workspace alone.
const forAnotherProject = !`${resolve(process.env.INIT_CWD ?? root)}${sep}`.startsWith(`${root}${sep}`);

if (underNpm && forAnotherProject) {
  pnpm(["install", "--frozen-lockfile", "--ignore-scripts", "--config.confirm-modules-purge=false"]);
  pnpm(["run", "prepack"]);
}
