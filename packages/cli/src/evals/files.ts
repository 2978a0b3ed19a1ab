import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { type EvalReport, htmlReport } from "@nonoka/evals";

export function isEvalFile(path: string): boolean {
  return /\.eval\.(ya?ml|jsonl?|[cm]?[jt]s)$/i.test(path);
}

export function findEvalFiles(configPath: string): string[] {
  const folder = join(dirname(configPath), "evals");
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = names.filter(isEvalFile).sort();
  if (files.length > 0) return files.map((name) => join(folder, name));
  throw new NonokaError(
    "invalid_argument",
    `${folder} has no file such as NAME.eval.yaml. Name a file, or make a first case with "nonoka eval add SESSION".`,
  );
}

export function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new NonokaError("invalid_argument", `Cannot write reports to ${folder}: ${messageOf(error)}.`);
  }
}

/** Returns their paths. */
export function writeReports(folder: string, report: EvalReport): string[] {
  const texts = { html: htmlReport(report), json: `${JSON.stringify(report, null, 2)}\n` };
  return Object.entries(texts).map(([extension, text]) => {
    const path = reportPath(folder, report.name, extension);
    writeFileSync(path, text);
    return relative(".", path);
  });
}

interface BaselineOptions {
  name: string;
  out: string;
  isOneOfMany: boolean;
  /** This run writes a report under `name`. */
  isOverwritten: boolean;
}

export function readBaseline(given: string, { name, out, isOneOfMany, isOverwritten }: BaselineOptions): EvalReport {
  const isFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const path = isFolder ? reportPath(given, name, "json") : given;
  const refusal = (fault: string): NonokaError => new NonokaError("invalid_argument", `The baseline ${path} ${fault}.`);
  if (!existsSync(path)) throw refusal(`does not exist. Make it with "nonoka eval --out FOLDER"`);
  if (isOneOfMany && !isFolder)
    throw refusal("is one report, and there are several evals. Name the folder that holds their reports");
  const next = reportPath(out, name, "json");
  if (isOverwritten && existsSync(next) && realpathSync(next) === realpathSync(path))
    throw refusal(
      "would be overwritten by this run, so a second run would pass whatever the first did. Copy it elsewhere",
    );
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch {
    throw refusal("is not the JSON report of an eval");
  }
}

function reportPath(folder: string, name: string, extension: string): string {
  return join(
    folder,
    `${name.replace(/[^\p{L}\p{N}_. -]/gu, (character) => encodeURIComponent(character))}.${extension}`,
  );
}
