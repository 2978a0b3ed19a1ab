import type { Dice } from "../dice.js";
import type { Change } from "./changes.js";
import { DURATIONS } from "./generate-workflow.js";
import { isAgent, type Program, type ToolSpec } from "./program.js";
import { type Block, blocksIn, isOperation, type Statement } from "./workflow.js";

/** Those that the manual says every run survives. */
export const SAFE_CHANGES: Readonly<Record<string, Change>> = {
  "step renamed with was": (program, dice) =>
    change(program, dice, isRenamable, (statement) => {
      Object.assign(statement, { key: `${statement.id}b`, was: statement.id });
    }),

  "read inserted": (program, dice) =>
    change(program, dice, isOperation, (_, block, at) => block.splice(at, 0, { id: newId(program), type: "read" })),

  // Another read that moves up into its place could win a race that it had lost, which the manual warns of.
  "read dropped": (program, dice) =>
    change(
      program,
      dice,
      ({ type }, next) => type === "read" && !program.tools.some((tool) => isReadWith(tool, next)),
      (_, block, at) => block.splice(at, 1),
    ),

  "effect inserted with patched": (program, dice) =>
    insertEffect(program, dice, (call) => ({ id: newId(program), type: "patched", added: [call] })),

  "duration changed": (program, dice) =>
    change(program, dice, hasDuration, (statement) => {
      Object.assign(statement, { [statement.type === "sleep" ? "ms" : "timeoutMs"]: dice.pick(DURATIONS) });
    }),
};

/** Those that a run which has passed the place may refuse, with `code_changed`. */
export const BREAKING_CHANGES: Readonly<Record<string, Change>> = {
  // A closure is known only by its key, so under a new one it is new work.
  "step renamed without was": (program, dice) =>
    change(
      program,
      dice,
      (statement) => isRenamable(statement) && statement.type !== "step",
      (statement) => Object.assign(statement, { key: `${statement.id}c` }),
    ),

  "effect inserted without patched": (program, dice) => insertEffect(program, dice, (call) => call),

  // Not the last of its block, so that each branch still waits for something.
  "step dropped": (program, dice) =>
    change(
      program,
      dice,
      (statement, next) => isOperation(statement) && next !== undefined && isOperation(next),
      (_, block, at) => block.splice(at, 1),
    ),

  "arguments changed": (program, dice) =>
    change(
      program,
      dice,
      (statement) => statement.type === "call" && !isAgent(statement.tool),
      (statement) => Object.assign(statement, { cents: 200 + ++program.additions }),
    ),
};

/** Breaking too. A run that has begun to undo must not go on under it. */
export const MENDING_CHANGES: Readonly<Record<string, Change>> = {
  "throw dropped": (program, dice) =>
    change(
      program,
      dice,
      ({ type }) => type === "throw",
      (_, block, at) => block.splice(at, 1),
    ),
};

/**
 * `was` names one earlier key, so a statement is renamed only once. `start` and `any` never are: a child's session is
 * named after its key, and `waitForAny` takes no `was`.
 */
function isRenamable(statement: Statement): boolean {
  return isOperation(statement) && !["start", "any"].includes(statement.type) && statement.key === undefined;
}

function isReadWith({ name, safety }: ToolSpec, statement: Statement | undefined): boolean {
  return safety === "readOnly" && statement !== undefined && "tool" in statement && statement.tool === name;
}

function hasDuration(statement: Statement): boolean {
  return statement.type === "sleep" || (statement.type === "wait" && statement.timeoutMs !== undefined);
}

function insertEffect(program: Program, dice: Dice, wrap: (call: Statement) => Statement): string | undefined {
  const fits = ({ safety, body, isExclusive }: ToolSpec): boolean =>
    safety !== "readOnly" && body.length === 0 && !isExclusive;
  const tool = program.tools.find(fits)?.name;
  if (!tool) return undefined;
  return change(program, dice, isOperation, (_, block, at) =>
    block.splice(at, 0, wrap({ id: newId(program), type: "call", tool, cents: 100 })),
  );
}

function newId(program: Program): string {
  return `new${++program.additions}`;
}

/** Edits one of the statements that fit, and says which. */
function change(
  { workflows }: Program,
  dice: Dice,
  fits: (statement: Statement, next: Statement | undefined) => boolean,
  edit: (statement: Statement, block: Block, at: number) => unknown,
): string | undefined {
  const places = workflows
    .flatMap(({ body }) => blocksIn(body))
    .flatMap((block) =>
      block.flatMap((statement, at) => (fits(statement, block[at + 1]) ? { statement, block, at } : [])),
    );
  if (places.length === 0) return undefined;
  const { statement, block, at } = dice.pick(places);
  edit(statement, block, at);
  return `at ${statement.id}`;
}
