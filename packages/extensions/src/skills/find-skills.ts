import { existsSync } from "node:fs";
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
/** Where collections and editors keep skills. Any other hidden folder may hold deleted or outdated copies. */
const SEARCHED_HIDDEN =
  /^\.(curated|experimental|system|agents?|claude|cline|codex|copilot|cursor|gemini|github|goose|kiro|opencode|roo|windsurf)$/i;

/** Finds the skills at a path, which is a SKILL.md, a skill's folder, or a folder with skills somewhere below it. */
export async function findSkills(root: string): Promise<Found[]> {
  const seen = new Set<string>();
  const hidden: { path: string; depth: number }[] = [];
  let hasReportedLimit = false;
  const search = async (path: string, depth: number): Promise<Found[]> => {
    if (!(await stat(path)).isDirectory()) return SKILL_FILE.test(basename(path)) ? [{ path }] : [];
    const real = await realpath(path);
    if (seen.has(real)) return [];
    if (seen.size >= MAX_FOLDERS || depth > MAX_DEPTH) {
      if (hasReportedLimit) return [];
      hasReportedLimit = true;
      throw new Error(`The search stops at ${MAX_FOLDERS} folders and ${MAX_DEPTH} levels. Give a closer path.`);
    }
    seen.add(real);

    const all = (await readdir(path)).sort();
    const names = all.filter((name) => !isIgnored(name));
    const [skillFile, second] = names.filter((name) => SKILL_FILE.test(name));
    // A dot before the name of a skill's own folder is how people turn it off.
    if (skillFile && depth > 0 && isIgnored(basename(path))) return [];
    if (second) throw new Error(`It has both ${skillFile} and ${second}. Remove one.`);
    if (skillFile) return [{ path: join(path, skillFile) }];

    for (const name of all.filter((each) => SEARCHED_HIDDEN.test(each)))
      hidden.push({ path: join(path, name), depth: depth + 1 });
    const found: Found[] = [];
    for (const name of names) found.push(...(await visit(join(path, name), depth + 1)));
    const misnamed = found.length === 0 && names.find((name) => MISNAMED.test(name));
    return misnamed ? [{ path: join(path, misnamed), fault: "It must be named SKILL.md." }] : found;
  };
  const visit = (path: string, depth: number): Promise<Found[]> =>
    search(path, depth).catch((error) => [{ path, fault: messageOf(error) }]);

  const found = await visit(root, 0);
  // Folders such as .curated come last, so they take neither a name nor the search's budget from a skill in plain view.
  for (const { path, depth } of hidden) if (existsSync(path)) found.push(...(await visit(path, depth)));
  return found;
}
