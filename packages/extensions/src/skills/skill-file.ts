import { isObject } from "@nonoka/core/internal";
import { parseDocument } from "yaml";

export interface SkillText {
  name: string;
  description: string;
  guidance: string;
}

const MAX_NAME_CHARACTERS = 64;
/** The format allows 1,024, which published skills often exceed. */
const MAX_DESCRIPTION_CHARACTERS = 4096;
/** As in `"Refund" is the word`, where the quotes do not enclose the whole value. */
const STARTS_WITH_QUOTATION = /^(?:"[^"\\]*"|'[^']*'(?!'))\s*[^\s#]/;

/** Reads the text of a SKILL.md. What it throws names the cause, and the caller adds the path. */
export function parseSkillFile(text: string, folderName: string): SkillText {
  const lines = text.split(/\r\n?|\n/);
  const start = lines.findIndex((line) => line.trim() !== "");
  if (lines[start]?.trim() !== "---")
    throw new Error(`It must start with front matter: a "---" line, a name, a description and another "---" line.`);
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === "---");
  if (end < 0) throw new Error(`Its front matter has no closing "---" line.`);

  // Blank lines stand in for the opening, so that errors give the file's own line numbers.
  const fields = parseFields("\n".repeat(start + 1) + lines.slice(start + 1, end).join("\n"));
  const name = textField(fields, "name", MAX_NAME_CHARACTERS) || folderName;
  const description = textField(fields, "description", MAX_DESCRIPTION_CHARACTERS);
  if (!description) throw new Error(`Its front matter needs a "description" that says when to use the skill.`);
  return {
    name,
    description,
    guidance: lines
      .slice(end + 1)
      .join("\n")
      .trim(),
  };
}

function parseFields(yaml: string): Record<string, unknown> {
  // In the failsafe schema every value is text, a list or a map: no tag can construct or run anything.
  const document = parseDocument(quoteProse(yaml), { schema: "failsafe", logLevel: "error" });
  const [error] = document.errors;
  if (error) throw new Error(`Its front matter is not valid YAML: ${error.message.split(":\n")[0]}.`);
  const fields: unknown = document.toJS() ?? {};
  if (!isObject(fields)) throw new Error(`Its front matter must hold "key: value" lines.`);
  return fields;
}

/** People write prose after a key, where YAML would refuse a colon or "*.ts", and silently cut the text at "#12". */
function quoteProse(yaml: string): string {
  return yaml.replace(/^([\w-]+)[ \t]*:(.*(?:\n+[ \t].*)*)/gm, (entry, key: string, value: string) => {
    const lines = value.split("\n").map((line) => line.replace(/(?:^|\s)#(?:\s.*|$)/, "").trim());
    const prose = lines.join(" ").trim();
    if (/^(?:$|["'|>])/.test(prose) && !STARTS_WITH_QUOTATION.test(prose)) return entry;
    return `${key}: ${JSON.stringify(prose)}${"\n".repeat(lines.length - 1)}`;
  });
}

/** On one line, since each skill is one line of the prompt's list. */
function textField(fields: Record<string, unknown>, key: string, maxLength: number): string {
  const [value = "", second] = Object.entries(fields).flatMap(([name, each]) =>
    name.toLowerCase() === key ? [each ?? ""] : [],
  );
  if (second !== undefined) throw new Error(`Its front matter has "${key}" twice.`);
  if (typeof value !== "string") throw new Error(`Its "${key}" must be text, not a list or a map.`);
  const text = value.replace(/\s+/g, " ").trim();
  if (text.length > maxLength)
    throw new Error(`Its "${key}" has ${text.length} characters. The limit is ${maxLength}.`);
  return text;
}
