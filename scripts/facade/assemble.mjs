// A git URL installs one package, the root. This fills its dist/ with all the built packages, and an entry for each.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { libraries, packages, root } from "../workspace.mjs";

const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });

for (const { folder, manifest } of packages) {
  for (const entry of ["package.json", ...manifest.files])
    cpSync(join(folder, entry), join(dist, "node_modules", manifest.name, entry), { recursive: true });
}
for (const { name, manifest } of libraries) {
  for (const subpath of Object.keys(manifest.exports).map((key) => key.slice(1))) {
    if (subpath) mkdirSync(join(dist, name), { recursive: true });
    for (const extension of ["js", "d.ts"])
      writeFileSync(join(dist, `${name}${subpath}.${extension}`), `export * from "${manifest.name}${subpath}";\n`);
  }
}
writeFileSync(join(dist, "bin.js"), '#!/usr/bin/env node\nimport "@nonoka/cli/bin";\n', { mode: 0o755 });
