// Packs the built packages into tarballs/.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pnpm } from "./pnpm.mjs";
import { packages, tarballs } from "./workspace.mjs";

rmSync(tarballs, { recursive: true, force: true });
for (const { folder, tarball } of packages)
  pnpm(["pack", "--out", tarball], { cwd: folder, stdio: ["ignore", "ignore", "inherit"] });

const settings = [
  "allowBuilds:",
  "  better-sqlite3: true",
  "overrides:",
  "  # For Node 20, where pnpm would pick newer majors that need Node 22. Remove these two on a later Node.",
  "  better-sqlite3: ^12.11.1",
  '  "@nonoka/provider-openai>openai": ^6.49.0',
  "  # pnpm would look for the command's packages in the registry, even with their tarballs installed beside it.",
  ...packages
    .filter(({ name }) => name !== "cli")
    .map(({ name, manifest }) => `  "@nonoka/cli>${manifest.name}": file:tarballs/${name}.tgz`),
];
writeFileSync(join(tarballs, "pnpm-workspace.yaml"), `${settings.join("\n")}\n`);
console.log(`Packed ${packages.length} packages into ${tarballs}`);
