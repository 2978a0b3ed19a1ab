// A git URL installs one package, the root. This fills its dist/ with all the built packages, and an entry for each.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { libraries, packages, root } from "../workspace.mjs";

const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });

for (const { folder, manifest } of packages) {
  for (const entry of ["package.json", ...manifest.files])
    cpSync(join(folder, entry), join(dist, "node_modules", manifest.name, entry), { recursive: true });
}
for (const { name, manifest } of libraries) {
  for (const extension of ["js", "d.ts"])
    writeFileSync(join(dist, `${name}.${extension}`), `export * from "${manifest.name}";\n`);
}
writeFileSync(join(dist, "bin.js"), '#!/usr/bin/env node\nimport "@nonoka/cli/bin";\n', { mode: 0o755 });
