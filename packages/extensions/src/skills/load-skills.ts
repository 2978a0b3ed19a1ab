import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { NonokaError, type Skill } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { type Found, findSkills } from "./find-skills.js";
import { parseSkillFile } from "./skill-file.js";
import { listFiles, readBundledFile, readText } from "./skill-folder.js";

export interface LoadSkillsOptions {
  /** If true, the prompt lists only names and descriptions, and the model loads a skill when it needs it. */
  lazy?: boolean | undefined;
  /**
   * Told of each broken skill, while the others load. Without it, each is a process warning, and a path from which no
   * skill loads is an error.
   */
  onError?: ((error: NonokaError) => void) | undefined;
}

type Loaded = Map<string, { skill: Skill; path: string; root: string }>;

const DEFAULT_FOLDER = ".agents/skills";
const MAX_SKILL_MEGABYTES = 1;

/**
 * Reads skills in the Agent Skills format. Each path is a SKILL.md, a skill's folder or a folder of skills.
 * With none, it reads `.agents/skills` in the working directory, if there is one.
 *
 * @example
 * ```ts
 * defineAgent({ name: "support", model: "openai/gpt-5", skills: await loadSkills("skills", { lazy: true }) });
 * ```
 */
export async function loadSkills(
  paths?: string | URL | readonly (string | URL)[],
  { lazy = false, onError }: LoadSkillsOptions = {},
): Promise<Skill[]> {
  const loaded: Loaded = new Map();
  const faults: string[] = [];
  let hasFailedPath = false;
  for (const given of pathsOf(paths)) {
    const found = await findAt(given);
    if (found.length === 0 && paths !== undefined) found.push({ path: given, fault: "There is no SKILL.md there." });
    const before = faults.length;
    for (const each of found) {
      await add(loaded, each, lazy).catch((error) =>
        faults.push(`Cannot load the skill at ${each.path}: ${messageOf(error)}`),
      );
    }
    hasFailedPath ||= found.length > 0 && faults.length - before === found.length;
  }
  if (!onError && hasFailedPath) throw new NonokaError("invalid_skill", faults.join("\n"));
  for (const fault of faults) (onError ?? warn)(new NonokaError("invalid_skill", fault));
  return [...loaded.values()].map(({ skill }) => skill);
}

function pathsOf(paths: Parameters<typeof loadSkills>[0]): string[] {
  if (paths === undefined) return existsSync(DEFAULT_FOLDER) ? [resolve(DEFAULT_FOLDER)] : [];
  return [paths].flat().map((given) => {
    if (!given || (typeof given !== "string" && !(given instanceof URL)))
      throw new NonokaError("invalid_argument", "loadSkills() takes a path or a list of paths, then its options.");
    return typeof given === "string" ? resolve(given) : fileURLToPath(given);
  });
}

async function findAt(path: string): Promise<Found[]> {
  return existsSync(path) ? findSkills(path) : [{ path, fault: "There is no such file or folder." }];
}

async function add(loaded: Loaded, { path, fault }: Found, lazy: boolean): Promise<void> {
  if (fault) throw new Error(fault);
  const root = await realpath(dirname(path));
  const skill = await readSkill(root, path, lazy);
  const first = loaded.get(skill.name) ?? { skill, path, root };
  if (first.root !== root) throw new Error(`${first.path} is named "${skill.name}" too. Rename or remove one.`);
  loaded.set(skill.name, first);
}

function warn({ message }: NonokaError): void {
  process.emitWarning(message, "NonokaWarning");
}

async function readSkill(root: string, path: string, lazy: boolean): Promise<Skill> {
  const text = await readText(root, basename(path), MAX_SKILL_MEGABYTES);
  return {
    ...parseSkillFile(text, basename(dirname(path))),
    lazy,
    files: (await listFiles(root)).filter((file) => file !== basename(path)),
    readFile: (file) => readBundledFile(root, file),
  };
}
