import type { ContentPart } from "@nonoka/core";
import type { Entry, Reply, UserEntry } from "./entries.js";
import type { Chunk, UiMessage } from "./protocol.js";

const TOOL_STATES: Record<string, string> = {
  "tool-input-available": "input-available",
  "tool-approval-request": "approval-requested",
  "tool-output-available": "output-available",
  "tool-output-error": "output-error",
  "tool-output-denied": "output-denied",
};

/** `mediaPath` is where the session's stored files are served. */
export function uiMessageOf(entry: Entry, mediaPath: string): UiMessage {
  const { id, role } = entry;
  if (entry.role === "assistant") return { id, role, parts: partsOf(entry), metadata: entry.metadata };
  const { content } = entry.message;
  const parts: readonly ContentPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  const metadata = { seq: versionOf(entry), status: entry.from === undefined ? "queued" : "delivered" } as const;
  return { id, role, parts: parts.map((part) => userPart(part, mediaPath)), metadata };
}

/** The position of the last record that has changed it. */
export function versionOf(entry: Reply | UserEntry): number {
  return (entry.role === "user" ? entry.from : entry.metadata.seq) ?? (entry as UserEntry).seq;
}

function userPart(part: ContentPart, mediaPath: string): Chunk {
  if (part.type === "text") return { type: "text", text: part.text };
  const { mediaType, filename, data, stored, url = `data:${mediaType};base64,${data}` } = part;
  return { type: "file", mediaType, filename, url: stored ? `${mediaPath}/${stored.id}` : url };
}

/** The parts that the AI SDK makes of the same chunks. */
function partsOf({ chunks }: Reply): Chunk[] {
  const parts: Chunk[] = [];
  /** The parts that a later chunk may change. */
  const byKey = new Map<string, Chunk>();
  function put(key: string, type: string, fields: object): void {
    const known = byKey.get(key);
    if (known) Object.assign(known, fields);
    else byKey.set(key, parts[parts.push({ type, ...fields }) - 1] as Chunk);
  }

  for (const { chunk } of chunks) {
    const { type, id, ...fields } = chunk;
    const [, kind, stage] = /^(text|reasoning)-(start|delta|end)$/.exec(type) ?? [];
    if (kind) {
      const text = `${byKey.get(`text ${id}`)?.text ?? ""}${fields.delta ?? ""}`;
      put(`text ${id}`, kind, { text, state: stage === "end" ? "done" : "streaming" });
    } else if (type in TOOL_STATES) {
      const { toolName, approvalId, ...rest } = fields;
      const approval = approvalId ? { approval: { id: approvalId } } : {};
      put(`tool ${rest.toolCallId}`, `tool-${toolName}`, { ...rest, ...approval, state: TOOL_STATES[type] });
    } else if (type.startsWith("data-") && id) put(`${type} ${id}`, type, { id, ...fields });
    else if (type === "start-step") parts.push({ type: "step-start" });
    else if (type !== "finish-step" && type !== "message-metadata") parts.push(chunk);
  }
  return parts;
}
