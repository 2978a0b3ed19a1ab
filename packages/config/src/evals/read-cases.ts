import { findInexactNumber, findJsonExcess, messageOf } from "@nonoka/core/internal";
import { ConfigError, Place } from "../file/place.js";
import { parseText, readText } from "../file/read.js";
import { Variables } from "../file/variables.js";
import { type CaseSpec, caseSchema, type EvalSettings, evalSchema } from "../schema/eval.js";
import { parseWith } from "../schema/parse.js";

export interface PlacedCase {
  spec: CaseSpec;
  place: Place;
}

export interface EvalFile {
  settings: EvalSettings;
  place: Place;
  cases: PlacedCase[];
}

/** Cases that come from sessions hold their tools' results, so these files get larger than a config. */
export const MAX_MEGABYTES = 64;

export function isJsonLines(path: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(path);
}

export async function readEvalFile(path: string): Promise<EvalFile> {
  return parseEvalFile(path, await readText(path, MAX_MEGABYTES));
}

/** No variables are filled in: a case is data, and may well hold `${…}`. */
export async function parseEvalFile(path: string, text: string, isIncluded = false): Promise<EvalFile> {
  if (isJsonLines(path)) return { settings: { scorers: [] }, place: placeAt(path), cases: parseLines(path, text) };
  const { value, place } = parseText(path, text, evalSchema);
  if (isIncluded && !Array.isArray(value))
    throw place.error("Another file takes its cases from this one, so it must be a bare list of cases.");
  const { cases: items, ...settings } = Array.isArray(value) ? { cases: value, scorers: [] } : value;
  const groups: PlacedCase[][] = [];
  for (const [index, item] of items.entries()) {
    const at = Array.isArray(value) ? place.at(index) : place.at("cases", index);
    if (typeof item !== "string") groups.push([{ spec: item, place: at }]);
    else if (isIncluded || !/\.(ya?ml|jsonl?|ndjson)$/i.test(item))
      throw at.error(`A case is a map, such as { id: greeting, prompt: Hello, expected: Hi }.`);
    else {
      const other = at.resolve(item);
      groups.push((await parseEvalFile(other, await at.blame(() => readText(other, MAX_MEGABYTES)), true)).cases);
    }
  }
  return { settings, place, cases: groups.flat() };
}

function parseLines(path: string, text: string): PlacedCase[] {
  const cases = text.split(/\r\n|\r|\n/).flatMap((raw, index) => {
    // Files that have been joined with cat each bring their byte order mark, which trim() takes off too.
    const line = raw.trim();
    if (line === "") return [];
    const place = placeAt(path, index + 1);
    return { spec: parseWith(caseSchema, parseLine(line, place), place), place };
  });
  if (cases.length === 0) throw new ConfigError(path, undefined, "The file has no cases. Fill it in, or remove it.");
  return cases;
}

function parseLine(line: string, place: Place): unknown {
  const excess = findJsonExcess(line);
  if (excess) throw place.error(`This line is ${excess}.`);
  if (findInexactNumber(line))
    throw place.error("An integer is so large that it would be rounded. Put quotes around it.");
  try {
    return JSON.parse(line);
  } catch (error) {
    const column = / at position (\d+)/.exec(messageOf(error))?.[1];
    throw place.error(
      `This is not JSON${column ? `, at column ${Number(column) + 1}` : ""}. Each line must hold one whole case.`,
    );
  }
}

export function placeAt(path: string, line?: number): Place {
  return new Place({ path, variables: new Variables(), lineOf: () => line });
}
