// tsc leaves the output of a deleted source behind, and it must not be packed.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { packages } from "./workspace.mjs";

for (const { folder } of packages) rmSync(join(folder, "dist"), { recursive: true, force: true });
