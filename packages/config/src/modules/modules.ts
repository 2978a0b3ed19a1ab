import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { redact } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Jiti, ModuleCache } from "jiti";
import type { Place } from "../file/place.js";
import { Once } from "../once.js";
import { hostModules } from "./packages.js";

export type Exports = Readonly<Record<string, unknown>>;

/** Where Node keeps the JSON files that jiti asks it for. */
const { cache: required } = createRequire(import.meta.url);

/** One generation of a project's own code. Each file runs once in it, so tools, hooks and deps share their state. */
export class Modules {
  readonly #configPath: string;
  readonly #isReload: boolean;
  readonly #cache: ModuleCache = {};
  readonly #entries = new Once<Exports>();
  readonly #stamps = new Map<string, string>();
  #jiti: Jiti | undefined;
  #previous: Promise<unknown> = Promise.resolve();

  constructor(configPath: string, isReload = false) {
    this.#configPath = configPath;
    this.#isReload = isReload;
  }

  /** One at a time: jiti would give a second importer the exports of a file that is still running. */
  load(specifier: string, place: Place): Promise<Exports> {
    const loading = this.#previous.then(() => this.#load(specifier, place));
    this.#previous = loading.catch(() => {});
    return loading;
  }

  /** The next generation, if a file of this one has been edited. */
  next(): Modules | undefined {
    const isEdited = [...this.#stamps].some(([file, stamp]) => stampOf(file) !== stamp);
    if (!isEdited) return undefined;
    for (const file of this.#stamps.keys()) if (isOwnJson(file)) delete required[file];
    return new Modules(this.#configPath, true);
  }

  async #load(specifier: string, place: Place): Promise<Exports> {
    this.#jiti ??= await createLoader(this.#configPath);
    const jiti = this.#jiti;
    const isPath = specifier.startsWith(".") || isAbsolute(specifier);
    if (!isPath && specifier in (jiti.options.virtualModules ?? {}))
      return place.blame(() => jiti.import<Exports>(specifier));
    const url = jiti.esmResolve(specifier, { try: true }) ?? jiti.esmResolve(`./${specifier}`, { try: true });
    if (!url?.startsWith("file:")) {
      throw place.error(
        isPath || /\.[cm]?[jt]s$/.test(specifier)
          ? `${place.resolve(specifier)} does not exist. Paths are relative to this file.`
          : `"${specifier}" is not a file or an installed package. Write "./file.ts:export", or install the package.`,
      );
    }
    const filename = fileURLToPath(url);
    try {
      return await this.#entries.get(filename, () => this.#run(jiti, filename, isPath));
    } catch (error) {
      throw place.error(`${specifier} failed to load: ${describeFailure(error)}`);
    }
  }

  async #run(jiti: Jiti, filename: string, isPath: boolean): Promise<Exports> {
    const cache = this.#cache;
    if (cache[filename]) return cache[filename].exports;
    if (filename.endsWith(".json")) return { default: JSON.parse(readFileSync(filename, "utf8").trim()) };
    // Node never runs an ES module twice, so an edited JavaScript file has to go through jiti too.
    const forceTranspile = (isPath && this.#isReload) || undefined;
    const requiredBefore = new Set(Object.keys(required));
    try {
      const source = readFileSync(filename, "utf8");
      return (await jiti.evalModule(source, { filename, cache, async: true, forceTranspile })) as Exports;
    } finally {
      for (const [file, module] of Object.entries(cache)) if (!module.loaded) delete cache[file];
      const json = Object.keys(required).filter((file) => isOwnJson(file) && !requiredBefore.has(file));
      for (const file of [filename, ...Object.keys(cache), ...json])
        if (!this.#stamps.has(file)) this.#stamps.set(file, stampOf(file));
    }
  }
}

async function createLoader(configPath: string): Promise<Jiti> {
  const { createJiti } = await import("jiti");
  return createJiti(configPath, {
    virtualModules: hostModules(),
    moduleCache: false,
    interopDefault: false,
    // The default is the shared temporary folder, where another user could plant code.
    fsCache: join(dirname(configPath), ".nonoka", "cache"),
  });
}

function isOwnJson(file: string): boolean {
  return file.endsWith(".json") && !file.includes("node_modules");
}

function stampOf(file: string): string {
  const info = statSync(file, { throwIfNoEntry: false });
  return `${info?.mtimeMs} ${info?.size}`;
}

function describeFailure(error: unknown): string {
  const [message = ""] = stripVTControlCharacters(messageOf(error)).split("\nRequire stack");
  return redact(message.replace(/\s*\n\s*/g, " "));
}
