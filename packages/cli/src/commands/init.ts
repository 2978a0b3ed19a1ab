import { constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { commandLine } from "../invocation/command-line.js";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";

const FILES = ["nonoka.yaml", "tools.ts"];
/** These would compete with the config that is written. */
const OTHER_CONFIGS = ["nonoka.yml", "nonoka.json"];

export async function init(
  { terminal, json }: Invocation,
  { config }: { config?: string },
  [folder]: readonly string[],
): Promise<number> {
  if (config !== undefined)
    throw new NonokaError("invalid_argument", "init takes a folder, not --config: nonoka init FOLDER.");
  const created = writeProject(folder ?? ".");
  if (json) {
    terminal.json({ created });
    return EXIT.completed;
  }
  const next = (command: string, operand: string | undefined, ...options: string[]): string =>
    commandLine(folder, command, operand, options);
  terminal.print(`Created ${created.join(", ")}.`);
  terminal.command(next("run", "Where is order 7?"), "ask the agent; its model is scripted, and needs no key");
  terminal.command(next("run", undefined, "--plan", "refund"), "see a run pause for your approval");
  terminal.note("For a real model, set OPENAI_API_KEY and change one line in nonoka.yaml:");
  terminal.command("model: openai/gpt-5");
  return EXIT.completed;
}

function writeProject(folder: string): string[] {
  const taken = [...FILES, ...OTHER_CONFIGS].map((name) => join(folder, name)).filter((path) => existsSync(path));
  if (taken.length > 0) {
    const message = `Nothing was written, because of ${taken.join(", ")}. Name another folder: nonoka init FOLDER.`;
    throw new NonokaError("invalid_argument", message);
  }
  try {
    mkdirSync(folder, { recursive: true });
    mkdirSync(join(folder, ".nonoka"), { recursive: true, mode: 0o700 });
    // Sessions hold prompts and results, which do not belong in a repository.
    const ignore = join(folder, ".nonoka", ".gitignore");
    if (!existsSync(ignore)) writeFileSync(ignore, "*\n", { flag: "wx" });
    return FILES.map((name) => {
      const path = join(folder, name);
      copyFileSync(new URL(`../../template/${name}`, import.meta.url), path, constants.COPYFILE_EXCL);
      return path;
    });
  } catch (cause) {
    throw new NonokaError("invalid_argument", `Cannot write a project in ${folder}: ${messageOf(cause)}.`, { cause });
  }
}
