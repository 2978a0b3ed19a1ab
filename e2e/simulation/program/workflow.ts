// A workflow as plain data.

export interface WorkflowSpec {
  name: string;
  /** `root`: a client starts it. `inline`: it is a tool. `started`: `w.start` gives it a session. */
  role: "root" | "inline" | "started";
  tools: string[];
  maxConcurrency: number;
  /** It calls `continueWith` until it has been through its body this often. */
  rounds: number;
  body: Block;
}

export type Block = Statement[];

/** `id` is the last part of its `ref`, and its key until a deploy gives it another. */
export type Statement = { id: string; key?: string; was?: string } & (
  | { type: "call"; tool: string; cents: number; undo?: string | undefined }
  /** A closure that does what this tool does. */
  | { type: "step"; tool: string; undo?: string | undefined }
  | { type: "start"; workflow: string; choosesId: boolean }
  | { type: "sleep"; ms: number; isUntil: boolean }
  /** `isOwn`: in a map, each item has its own event. The first branch is for the event, the second for the timeout. */
  | { type: "wait"; event: string; isOwn: boolean; timeoutMs: number | undefined; branches: Block[] }
  /** `waitForAny` of all kinds of event. It has a branch for each kind. */
  | { type: "any"; timeoutMs: number | undefined; branches: Block[] }
  /** The winner decides which of the `sequels` follows. */
  | { type: "race"; branches: Block[]; sequels: Block[] }
  | { type: "all"; branches: Block[] }
  | { type: "map"; items: number; concurrency: number; each: Block }
  | { type: "choice"; by: "now" | "random"; branches: Block[] }
  /** The second branch is the `catch`. */
  | { type: "try"; branches: Block[] }
  | { type: "throw" }
  /** A read-only step that cannot fail, which a deploy may add or drop. */
  | { type: "read" }
  | { type: "patched"; added: Block }
);

/** It begins by asking `w` for one thing, and waiting for that. */
export function isOperation({ type }: Statement): boolean {
  return ["call", "step", "start", "sleep", "wait", "any"].includes(type);
}

/** The block, and all those inside it. */
export function blocksIn(block: Block): Block[] {
  return [block, ...block.flatMap(blocksOf).flatMap(blocksIn)];
}

export function blocksOf(statement: Statement): Block[] {
  if (statement.type === "map") return [statement.each];
  if (statement.type === "patched") return [statement.added];
  if (statement.type === "race") return [...statement.branches, ...statement.sequels];
  return "branches" in statement ? statement.branches : [];
}
