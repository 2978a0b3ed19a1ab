// A program as plain data, so that it can be generated, printed and changed by a deploy.

import type { WorkflowSpec } from "./workflow.js";

export const SAFETIES = ["plain", "readOnly", "idempotent", "recover", "report", "external"] as const;
export const GATES = ["flag", "function", "rule", "pair of roles"] as const;
export const POINTS = ["beforeTurn", "afterToolBatch", "beforeFinalAnswer", "afterRun", "compensation"] as const;

/** The agent that the root may hand the conversation to, and that may hand it back. */
export const SPECIALIST = "specialist";
export const QUESTION = "ask_user";
export const TRANSFER = "transfer_to_";
/** The job of a message that asks for nothing. */
export const CHAT = "chat";

/** `compensation` is `afterRun` of a run that has failed. */
export type Point = (typeof POINTS)[number];

export interface Program {
  tools: ToolSpec[];
  /** An agent calls only those before it. The last is the root. */
  agents: AgentSpec[];
  /** A workflow calls only those before it. If one is a root, it takes the root agent's place. */
  workflows: WorkflowSpec[];
  /** What the root can be asked to do. */
  jobs: Job[];
  /** The schemas' default, which a deploy can change. */
  currency: string;
  /** A deploy has added an optional argument. */
  hasMemo: boolean;
  /** How many things deploys have added to its workflows. */
  additions: number;
  /** Its Runners have an `onPending`. */
  announces: boolean;
  /** Its sessions are sent messages and are rewound. Only then may its root ask questions and hand off. */
  talks: boolean;
}

export interface ToolSpec {
  name: string;
  safety: (typeof SAFETIES)[number];
  gate: (typeof GATES)[number] | undefined;
  isExclusive: boolean;
  isClass: boolean;
  timeoutMs: number | undefined;
  /** How long its approval, and its host, are waited for. */
  expiresInMs?: number | undefined;
  /** What it does through `callTool`, beside its own effect. */
  body: Body;
  actsFirst: boolean;
  /** Says that it is idempotent, and is not. Never generated: it is for showing that the oracle notices. */
  lies?: boolean;
}

/** Branches that run at the same time, each a series of calls. */
export type Body = CodeCall[][];

export interface CodeCall {
  /** The last part of its `ref`. */
  id: string;
  tool: string;
  onError: "throw" | "ignore" | "call again";
  /** A deploy has moved it into a tool of its own, and it keeps the `ref` that it had. */
  wasMoved?: boolean;
}

export interface AgentSpec {
  name: string;
  tools: string[];
  extensions: ExtensionSpec[];
  maxConcurrency: number;
  compacts: boolean;
  maxTurns?: number | undefined;
  /** What its scripted model does as a sub-agent. The root's follows a job. */
  script: Script;
}

export interface ExtensionSpec {
  name: string;
  point: Point;
  body: Body;
}

export interface Script {
  batches: ModelCall[][];
  /** How many more times the scripted model asks after an error. */
  patience: number;
}

export interface ModelCall {
  id: string;
  tool: string;
  /** `twice`: it asks again after it has seen a success. `misspelt`: its first try has a key that the schema lacks. */
  quirk: "twice" | "misspelt" | undefined;
}

export interface Step {
  id: string;
  tool: string;
  dependsOn: string[];
  onError: "abort" | "skip";
}

export type Job = { name: string } & ({ script: Script } | { steps: Step[] } | { workflow: string });

export function approversOf({ gate }: ToolSpec): string[] {
  return gate === "pair of roles" ? ["owner", "manager"] : gate ? [""] : [];
}

export function isAgent(tool: string): boolean {
  return tool.startsWith("agent");
}

/** Whether it has the conversation, as opposed to being a sub-agent. */
export function isSpeaker(agent: string): boolean {
  return agent === "root" || agent === SPECIALIST;
}

export function argumentsFor(tool: string, ref: string): Record<string, unknown> {
  if (tool.startsWith(TRANSFER)) return {};
  if (tool === QUESTION) return { question: ref };
  return isAgent(tool) ? { task: ref } : { ref, cents: 100 };
}

/** A root's prompt is "job1 for r2". A sub-agent's is the `ref` of its call, which serves as both parts. */
export function parseTask(task: string): { job: string; request: string } {
  // Later messages are added to a task, each on a line of its own.
  const [job = task, request = task] = task.split(/ for |\n/);
  return { job, request };
}
