import type { Dice } from "../dice.js";
import { addConversation } from "./generate-conversation.js";
import { DURATIONS, generateBody } from "./generate-workflow.js";
import {
  type AgentSpec,
  type Body,
  type ExtensionSpec,
  GATES,
  type Job,
  POINTS,
  type Program,
  type Script,
  type Step,
  type ToolSpec,
} from "./program.js";
import type { WorkflowSpec } from "./workflow.js";

const MAX_NESTING = 3;
const MAX_WORKFLOWS = 4;

/** The kinds of program. One of `workflows` has a workflow as its root, or an agent with workflows among its tools. */
export const FAMILIES = ["agents", "workflows"] as const;
export type Family = (typeof FAMILIES)[number];

/** Each program has only a few features, so that those meet often. */
export function generateProgram(dice: Dice, family: Family): Program {
  const tools: ToolSpec[] = [];
  const agents: AgentSpec[] = [];
  const workflows: WorkflowSpec[] = [];
  const hasWorkflows = family === "workflows";
  const nesting = dice.pick([0, 0.15, hasWorkflows ? 0 : 0.4]);
  const delegation = dice.pick([0, 0, 0.25]);
  let ids = 0;
  let workflowsBegun = 0;
  /** The tools of the agent or workflow that is being generated. */
  let used = new Set<string>();

  function newTool(body: Body, safety: ToolSpec["safety"]): string {
    const isLocal = safety !== "external";
    const name = `${body.length > 0 ? "flow" : "tool"}${tools.length + 1}`;
    tools.push({
      name,
      safety,
      gate: dice.chance(0.2) ? dice.pick(GATES) : undefined,
      isExclusive: dice.chance(0.15),
      isClass: isLocal && dice.chance(0.25),
      timeoutMs: isLocal && dice.chance(body.length > 0 ? 0.15 : 0.6) ? 1000 : undefined,
      // Not so soon that nobody could answer in time.
      expiresInMs: hasWorkflows && dice.chance(0.5) ? dice.pick(DURATIONS.slice(3)) : undefined,
      body,
      actsFirst: dice.chance(0.3),
    });
    return name;
  }

  const leaves = dice.several(2, 4, () =>
    newTool([], dice.weighted({ plain: 4, readOnly: 2, idempotent: 3, recover: 3, report: 1, external: 1.5 })),
  );
  const reads = tools.filter(({ safety }) => safety === "readOnly").map(({ name }) => name);

  /** A tool that calls others is made anew for each use, so that a `ref` is only ever reached by one path. */
  function newFlow(depth: number): string {
    if (reads.length > 0 && dice.chance(0.15))
      return newTool(
        body(() => use(dice.pick(reads))),
        "readOnly",
      );
    const calls = body(() => callee(depth + 1));
    return newTool(calls, dice.weighted({ plain: 2, idempotent: 3, recover: 2, report: 0.5 }));
  }

  function use(tool: string): string {
    used.add(tool);
    return tool;
  }

  function callee(depth: number): string {
    if (depth < MAX_NESTING && dice.chance(nesting)) return use(newFlow(depth));
    if (agents.length > 0 && dice.chance(delegation)) return use(dice.pick(agents).name);
    return use(dice.pick(leaves));
  }

  function body(tool: () => string): Body {
    const call = () => ({
      id: `c${++ids}`,
      tool: tool(),
      onError: dice.weighted({ throw: 3, ignore: 1, "call again": 1 }),
    });
    const branches = dice.pick([1, 1, 1, 2, 3]);
    return dice.several(branches, branches, () => dice.several(1, branches > 2 ? 1 : 2, call));
  }

  /** Like a tool that calls others, it is made anew for each use. */
  function newWorkflow(role: WorkflowSpec["role"], mayHaveChildren: boolean): string {
    const name = `workflow${++workflowsBegun}`;
    const outer = used;
    used = new Set();
    const leafOtherThan = (safety: ToolSpec["safety"]): string | undefined =>
      dice.pick(tools.filter((tool) => tool.body.length === 0 && tool.safety !== safety).map((tool) => tool.name));
    const body = generateBody(dice, role, {
      id: () => `c${++ids}`,
      callee: () => callee(1),
      undoTool() {
        const tool = leafOtherThan("readOnly");
        return tool && use(tool);
      },
      stepTool: () => leafOtherThan("external"),
      child(childRole) {
        if (!mayHaveChildren || workflowsBegun >= MAX_WORKFLOWS) return undefined;
        const child = newWorkflow(childRole, dice.chance(0.3));
        return childRole === "inline" ? use(child) : child;
      },
    });
    const rounds = dice.pick([1, 1, 1, 1, 2, role === "root" ? 3 : 1]);
    workflows.push({ name, role, tools: [...used], maxConcurrency: dice.pick([1, 2, 100, 100]), rounds, body });
    used = outer;
    return name;
  }

  function rootCallee(): string {
    const isWorkflow = hasWorkflows && (workflowsBegun === 0 || (workflowsBegun < MAX_WORKFLOWS && dice.chance(0.3)));
    return isWorkflow ? use(newWorkflow("inline", dice.chance(0.3))) : callee(0);
  }

  function script(maxBatches: number, tool: () => string): Script {
    const call = () => ({
      id: `c${++ids}`,
      tool: tool(),
      quirk: dice.chance(0.15) ? dice.pick(["twice", "misspelt"]) : undefined,
    });
    return { batches: dice.several(1, maxBatches, () => dice.several(1, 2, call)), patience: dice.between(0, 2) };
  }

  function steps(): Step[] {
    const earlier: string[] = [];
    return dice.several(1, 4, () => {
      const dependsOn = earlier.filter(() => dice.chance(0.35));
      const id = `c${++ids}`;
      earlier.push(id);
      return { id, tool: rootCallee(), dependsOn, onError: dice.chance(0.2) ? "skip" : "abort" };
    });
  }

  function extension(points: readonly ExtensionSpec["point"][]): ExtensionSpec {
    return { name: `extension${++ids}`, point: dice.pick(points), body: body(() => callee(MAX_NESTING - 1)) };
  }

  function addAgent(name: string, own: Script, extensions: ExtensionSpec[], compacts: boolean): void {
    agents.push({ name, tools: [...used], extensions, maxConcurrency: dice.pick([1, 2, 10]), compacts, script: own });
    used = new Set();
  }

  for (let left = delegation > 0 ? dice.between(1, 2) : 0; left > 0; left--) {
    const extensions = dice.chance(0.2) ? [extension(POINTS.filter((point) => point !== "compensation"))] : [];
    addAgent(
      `agent${agents.length + 1}`,
      script(2, () => callee(0)),
      extensions,
      false,
    );
  }
  const rest = {
    talks: false,
    currency: "USD",
    hasMemo: false,
    additions: 0,
    announces: hasWorkflows && dice.chance(0.7),
  };
  if (hasWorkflows && dice.chance(0.8)) {
    const jobs = [{ name: "job1", workflow: newWorkflow("root", true) }];
    return { tools, agents, workflows, jobs, ...rest };
  }

  const compacts = !hasWorkflows && dice.chance(0.1);
  const jobs = dice.several(1, hasWorkflows ? 1 : 2, (index): Job => {
    const name = `job${index + 1}`;
    return !compacts && dice.chance(0.35)
      ? { name, steps: steps() }
      : { name, script: script(compacts ? 5 : 2, rootCallee) };
  });
  const extensions = dice.chance(0.45) ? dice.several(1, 2, () => extension(POINTS)) : [];
  if (dice.chance(0.2)) extensions.push(extension(["compensation"]));
  addAgent("root", { batches: [], patience: 0 }, extensions, compacts);
  const program = { tools, agents, workflows, jobs, ...rest };
  if (dice.chance(0.5)) addConversation(program, dice);
  return program;
}
