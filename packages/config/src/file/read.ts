import { readFile, stat } from "node:fs/promises";
import { redact } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { parseWith } from "../schema/parse.js";
import { keepAsWritten } from "./numbers.js";
import { ConfigError, type KeyPath, Place } from "./place.js";
import { type Environment, Variables } from "./variables.js";

/** The parser's own words for these quote the value, which may be a secret, or do not give the fix. */
const SYNTAX_FAULTS: Readonly<Record<string, string>> = {
  BAD_DIRECTIVE: "Put quotes around a value that starts with %.",
  BLOCK_AS_IMPLICIT_KEY: `Check the indentation, and put quotes around a value that holds ": ".`,
  DUPLICATE_KEY: "This key appears twice. Remove one.",
  MULTIPLE_DOCS: `The file holds several documents. Remove the "---" between them.`,
  TAB_AS_INDENT: "Indent with spaces, not tabs.",
  TAG_RESOLVE_FAILED: "Put quotes around a value that starts with !.",
};

export async function readText(path: string, maxMegabytes = 4): Promise<string> {
  try {
    const info = await stat(path);
    if (!info.isFile()) throw new Error("it is not a file");
    if (info.size > maxMegabytes * 2 ** 20) throw new Error(`it is over the limit of ${maxMegabytes} MB`);
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new Error(`${path} does not exist. Check the path.`);
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw new Error(`${path} is not UTF-8. Save it as UTF-8.`);
    throw new Error(`${path} cannot be read: ${messageOf(error)}.`);
  }
}

/** Reads YAML, or JSON, which is a subset of it. Variables are filled in only when there is an `env`. */
export function parseText<Schema extends z.ZodType>(
  path: string,
  raw: string,
  schema: Schema,
  env?: Environment,
): { value: z.output<Schema>; place: Place } {
  // The parser takes a lone CR for text, so a first comment would swallow the whole file.
  const text = raw.replace(/\r(?!\n)/g, "\n");
  const lineCounter = new LineCounter();
  // By YAML's rules, the NaN or None that a script left in a JSON file would be text.
  const rules = /\.json$/i.test(path) ? "json" : "core";
  const document = parseDocument(text, {
    lineCounter,
    schema: rules,
    prettyErrors: false,
    merge: true,
    logLevel: "error",
  });
  const lineAt = (offset: number | undefined): number | undefined =>
    offset === undefined ? undefined : lineCounter.linePos(offset).line;
  const fault = findSyntaxFault(document, text);
  if (fault) throw new ConfigError(path, lineAt(fault.offset), fault.problem);
  if (!document.contents) throw new ConfigError(path, undefined, "The file is empty. Fill it in, or remove it.");

  const variables = new Variables(env);
  const place = new Place({ path, variables, lineOf: (keys) => lineAt(offsetOf(document, keys)) });
  const [rounded] = keepAsWritten(document);
  if (rounded !== undefined)
    throw new ConfigError(
      path,
      lineAt(rounded),
      "This integer is so large that it would be rounded. Put quotes around it.",
    );
  try {
    return { value: parseWith(schema, variables.fill(document.toJS()), place), place };
  } catch (error) {
    throw error instanceof ConfigError
      ? error
      : place.error(`It has too many aliases or levels (${messageOf(error)}).`);
  }
}

function findSyntaxFault(document: Document, text: string): { offset?: number; problem: string } | undefined {
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const [offset] = error.pos;
    if (/^\s*(\/\/|\/\*)/.test(text.slice(text.lastIndexOf("\n", offset) + 1))) {
      return { offset, problem: "This kind of comment is not allowed. Remove it, or use YAML and #." };
    }
    if (document.schema.name === "json" && error.code === "TAG_RESOLVE_FAILED")
      return { offset, problem: "This is not JSON. Use a number, true, false, null, or text in double quotes." };
    const problem =
      text[offset - 1] === "$"
        ? `Inside { } or [ ], put quotes around a value with a variable: "\${NAME}".`
        : (SYNTAX_FAULTS[error.code] ?? `${redact(error.message)}. Check the indentation, quotes and brackets.`);
    return { offset, problem };
  }
  let fault: { offset?: number; problem: string } | undefined;
  visit(document, {
    Alias(_, alias, parents) {
      const target = alias.resolve(document);
      if (target && !parents.includes(target)) return undefined;
      const problem = target ? "This alias refers to itself." : "Put quotes around a value that starts with *.";
      fault = { offset: alias.range?.[0], problem };
      return visit.BREAK;
    },
  });
  return fault;
}

/** Where the deepest of these keys that is written down begins. */
function offsetOf(document: Document, keys: KeyPath): number | undefined {
  let node: unknown = document.contents;
  let offset: number | undefined;
  for (const key of keys) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const start = pair?.key ?? (isSeq(node) ? node.items[Number(key)] : undefined);
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : start;
  }
  return offset;
}
