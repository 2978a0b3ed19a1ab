import { readdir, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { messageOf } from "@nonoka/core/internal";
import { isIgnored } from "./skill-folder.js";

/** The path of a SKILL.md or, with a `fault`, of something that was meant to be a skill. */
export interface Found {
  path: string;
  fault?: string;
}

const MAX_DEPTH = 5;
const MAX_FOLDERS = 5000;
const SKILL_FILE = /^skill\.md$/i;
const MISNAMED = /^skills?(?:\.(?:md|markdown|mdx|txt))+$/i;

/** Finds the skills at a path, which is a SKILL.md, a skill's folder, or a folder with skills somewhere below it. */
export async function findSkills(root: string): Promise<Found[]> {
  const seen = new Set<string>();
  const search = async (path: string, depth: number): Promise<Found[]> => {
    if (!(await stat(path)).isDirectory()) return SKILL_FILE.test(basename(path)) ? [{ path }] : [];
    const real = await realpath(path);
    if (seen.has(real) || seen.size > MAX_FOLDERS) return [];
    if (seen.add(real).size > MAX_FOLDERS || depth > MAX_DEPTH)
      throw new Error(`The search stops at ${MAX_FOLDERS} folders and ${MAX_DEPTH} levels. Give a closer path.`);

    const names = (await readdir(path)).filter((name) => !isIgnored(name)).sort();
    const [skillFile, second] = names.filter((name) => SKILL_FILE.test(name));
    if (second) throw new Error(`It has both ${skillFile} and ${second}. Remove one.`);
    if (skillFile) return [{ path: join(path, skillFile) }];

    const found: Found[] = [];
    for (const name of names) found.push(...(await visit(join(path, name), depth + 1)));
    const misnamed = found.length === 0 && names.find((name) => MISNAMED.test(name));
    return misnamed ? [{ path: join(path, misnamed), fault: "It must be named SKILL.md." }] : found;
  };
  const visit = (path: string, depth: number): Promise<Found[]> =>
    search(path, depth).catch((error) => [{ path, fault: messageOf(error) }]);
  return visit(root, 0);
}
