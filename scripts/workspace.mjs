import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "..");
export const tarballs = join(root, "tarballs");

export const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The packages that are published. */
export const packages = readdirSync(join(root, "packages")).map((name) => {
  const folder = join(root, "packages", name);
  return { name, folder, manifest: manifestOf(folder), tarball: join(tarballs, `${name}.tgz`) };
});

/** Those that a program can import. */
export const libraries = packages.filter(({ manifest }) => manifest.exports["."]);
