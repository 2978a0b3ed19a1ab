import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { manifestOf, root, tarballs } from "../workspace.mjs";

// pnpm gives its scripts the workspace's programs and settings, which a user would not have.
const LEAKS = /^(npm_(package|lifecycle|command|execpath)|npm_config_(?!nodedir$)|pnpm_|NODE_PATH$|INIT_CWD$)/;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !LEAKS.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.startsWith(root))
    .join(delimiter),
};

/** Gives `use` an empty project with the tarballs in it. One that fails is kept, to be looked at. */
export function inProject(use) {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-install-"));
  const write = (file, text) => writeFileSync(join(folder, file), text);
  const run = (command, ...args) => {
    const { status, stdout, stderr, error } = spawnSync(command, args, { cwd: folder, env, encoding: "utf8" });
    if (status === 0) return stdout;
    throw new Error(`${command} ${args.join(" ")} failed in ${folder}:\n${error ?? stdout + stderr}`);
  };
  write("package.json", JSON.stringify({ name: "consumer", private: true, type: "module" }));
  cpSync(tarballs, join(folder, "tarballs"), { recursive: true });
  use({
    folder,
    write,
    run,
    bin: (name, ...args) => run(join(folder, "node_modules/.bin", name), ...args),
    pnpm: (...args) => run("npm", "exec", "--yes", "--", manifestOf(root).packageManager, ...args),
  });
  rmSync(folder, { recursive: true });
}
