import { type Agent, type Content, type JsonObject, NonokaError, type Paradigm } from "@nonoka/core";
import { findJsonExcess, findPartFault } from "@nonoka/core/internal";
import type { RunRequest } from "../contract/program.js";

const MAX_PROMPT_CHARACTERS = 32 * 1024 * 1024;

export function promptRequest(paradigm: Paradigm, content: Content, metadata: JsonObject | undefined): RunRequest {
  const isEmpty = typeof content === "string" ? !content.trim() : !Array.isArray(content) || content.length === 0;
  const fault = isEmpty
    ? "it must be some text, or a list of parts"
    : typeof content !== "string" && content.map(findPartFault).find(Boolean);
  if (fault) throw new NonokaError("invalid_argument", `The prompt cannot be used: ${fault}.`);
  assertMetadataFits(metadata);
  const json = JSON.stringify({
    role: "user",
    content: typeof content === "string" ? content.toWellFormed() : content,
    metadata,
  });
  if (json.length > MAX_PROMPT_CHARACTERS)
    throw new NonokaError("invalid_argument", "The prompt is over the limit of 32 MB. Give large files by URL.");
  return { paradigm, prompt: JSON.parse(json) };
}

export function assertMetadataFits(metadata: JsonObject | undefined): void {
  const excess = metadata && findJsonExcess(JSON.stringify(metadata));
  if (excess) throw new NonokaError("invalid_argument", `The metadata is ${excess}. Flatten it.`);
}

export function reflectiveRequest(agent: Agent, content: Content, metadata: JsonObject | undefined): RunRequest {
  if (agent.reflection) return promptRequest("reflective", content, metadata);
  throw new NonokaError(
    "invalid_agent",
    `Agent "${agent.name}" has no reflection. Give it reflection: { evaluate }, or use runReact.`,
  );
}
