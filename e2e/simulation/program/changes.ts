import type { Dice } from "../dice.js";
import type { AgentSpec, Body, ExtensionSpec, Program } from "./program.js";

/** Changes the program in place and says how, or gives undefined if this program has no such thing to change. */
export type Change = (program: Program, dice: Dice) => string | undefined;

export const CHANGES: Readonly<Record<string, Change>> = {
  "extension renamed"(program, dice) {
    const extension = dice.pick<ExtensionSpec | undefined>(program.agents.flatMap(({ extensions }) => extensions));
    if (!extension) return undefined;
    extension.name += "b";
    return extension.name;
  },

  "extension removed"(program, dice) {
    return dice.pick<AgentSpec | undefined>(program.agents)?.extensions.shift()?.name;
  },

  "flag changed"(program, dice) {
    const tool = dice.pick(program.tools);
    if (tool.safety === "external" || tool.safety === "report") return undefined;
    const before = tool.safety;
    tool.safety = dice.pick((["plain", "idempotent", "recover"] as const).filter((safety) => safety !== before));
    return `${tool.name} from ${before} to ${tool.safety}`;
  },

  "default changed"(program) {
    program.currency = program.currency === "USD" ? "GBP" : "USD";
    return program.currency;
  },

  "schema changed"(program) {
    program.hasMemo = !program.hasMemo;
    return program.hasMemo ? "memo added" : "memo removed";
  },

  "calls reordered"(program, dice) {
    const body = pickBody(program, dice);
    for (const branch of body?.reverse() ?? []) branch.reverse();
    return body?.flatMap((branch) => branch.map(({ id }) => id)).join(", ");
  },

  "nested call moved"(program, dice) {
    const branch = pickBody(program, dice)?.[0];
    const call = branch?.[0];
    if (!branch || !call || call.wasMoved) return undefined;
    const name = `relay${program.tools.length + 1}`;
    program.tools.push({
      name,
      safety: "idempotent",
      gate: undefined,
      isExclusive: false,
      isClass: false,
      timeoutMs: undefined,
      body: [[{ ...call, wasMoved: true }]],
      actsFirst: false,
    });
    branch[0] = { id: name, tool: name, onError: "throw" };
    for (const { tools } of [...program.agents, ...program.workflows]) if (tools.includes(call.tool)) tools.push(name);
    return `${call.id} into ${name}`;
  },
};

function pickBody({ tools, agents }: Program, dice: Dice): Body | undefined {
  const code = [...tools, ...agents.flatMap(({ extensions }) => extensions)];
  return dice.pick(code.map(({ body }) => body).filter((body) => body.length > 0));
}
