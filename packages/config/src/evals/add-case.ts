import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { SessionCase } from "@nonoka/evals";
import { isScalar, isSeq, parseDocument } from "yaml";
import { readText } from "../file/read.js";
import { checkCases } from "./load-eval.js";
import { isJsonLines, MAX_MEGABYTES, parseEvalFile } from "./read-cases.js";

const RUBRIC = "The final output tells the user the same as the reference answer does, in any words.";

/** Adds a session's case to a YAML or JSON Lines file, which is created if need be. The file is changed only if it then loads. */
export async function addCase(
  path: string,
  { agent, checks, case: made }: SessionCase,
  { judge = false } = {},
): Promise<void> {
  const file = resolve(path);
  if (!isJsonLines(file) && !/\.ya?ml$/i.test(file)) throw refusal(`${path} must end in .yaml or .jsonl`);
  const { id, prompt, followUps, expected, owner, tenant, tools } = made;
  const calls = checks.calls.length > 0 ? [{ calls: checks.calls, match: "superset" }] : [];
  const scorers = [{ effects: checks.effects }, ...calls, ...(judge ? [{ judge: RUBRIC }] : [])];
  const json = JSON.stringify({ id, prompt, follow_ups: followUps, expected, owner, tenant, scorers, tools });

  try {
    const old = existsSync(file) ? await readText(file, MAX_MEGABYTES) : "";
    if (old.trim()) {
      const { settings, cases } = await parseEvalFile(file, old);
      if (cases.some(({ spec }) => spec.id === id)) throw refusal(`${path} already has a case "${id}"`);
      if ((settings.agent ?? agent) !== agent)
        throw refusal(`${path} is for agent "${settings.agent}", and the session was with "${agent}"`);
    }
    const text = isJsonLines(file) ? `${old.trimEnd()}\n${json}\n`.trimStart() : withCase(old, agent, JSON.parse(json));
    if (Buffer.byteLength(text) > MAX_MEGABYTES * 2 ** 20)
      throw refusal(`${path} would be over the limit of ${MAX_MEGABYTES} MB`);
    checkCases(await parseEvalFile(file, text));
    await mkdir(dirname(file), { recursive: true });
    await writeFile(`${file}.${process.pid}.tmp`, text);
    await rename(`${file}.${process.pid}.tmp`, file);
  } catch (error) {
    throw error instanceof NonokaError ? error : refusal(messageOf(error).replace(/\.$/, ""));
  }
}

/** Through the document, so that the file's comments and layout stay. */
function withCase(old: string, agent: string, added: unknown): string {
  const document = parseDocument(old.replace(/\r\n?/g, "\n"));
  if (!old.trim()) document.set("agent", agent);
  const cases = isSeq(document.contents) ? document.contents : document.get("cases", true);
  if (isSeq(cases)) cases.add(document.createNode(added));
  else document.set("cases", document.createNode([...(isScalar(cases) ? [cases.value] : []), added]));
  const text = document.toString({ lineWidth: 0 });
  return old.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

function refusal(fault: string): NonokaError {
  return new NonokaError("invalid_argument", `The case was not added: ${fault}.`);
}
