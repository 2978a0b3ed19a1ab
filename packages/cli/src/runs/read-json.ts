import { createReadStream } from "node:fs";
import { NonokaError, type WorkflowEvent } from "@nonoka/core";
import { findInexactNumber, messageOf, parseExactJson, parseWithZod } from "@nonoka/core/internal";
import type { Terminal } from "../terminal/terminal.js";
import { readText } from "./read-input.js";

/** A workflow's input or an event's data, from JSON, `@FILE`, or `-` for stdin. */
export async function readJson(
  terminal: Terminal,
  what: string,
  given: string | undefined,
  schema: WorkflowEvent["schema"] | undefined,
): Promise<unknown> {
  // With nothing given, `{}` fits a schema whose keys are all optional. For any other, the error names the missing keys.
  if (given === undefined) return schema && "fault" in (await parseWithZod(schema, undefined)) ? {} : undefined;
  const text = await textOf(given);
  const value = parse(what, text);
  const inexact = findInexactNumber(text);
  if (inexact) terminal.warn(`${inexact} is too large to keep exactly as a number, so it is passed as text.`);
  return value;
}

async function textOf(given: string): Promise<string> {
  if (given === "-") return readText(process.stdin, "stdin");
  return given.startsWith("@") ? readText(createReadStream(given.slice(1)), given.slice(1)) : given;
}

function parse(what: string, text: string): unknown {
  try {
    return parseExactJson(text);
  } catch (cause) {
    const fix = `Text and keys need double quotes, as in '{"id":"7"}'. A file is written @FILE.`;
    throw new NonokaError("invalid_argument", `${what} must be JSON (${messageOf(cause)}). ${fix}`, { cause });
  }
}
