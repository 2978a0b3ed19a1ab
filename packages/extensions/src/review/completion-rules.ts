import { type CompletionRule, type FinishedCall, NonokaError } from "@nonoka/core";
import picomatch from "picomatch";
import { type ArgsPattern, callPattern } from "./call-pattern.js";
import { changedPaths, isChange, mayHaveRun } from "./workspace-changes.js";

export interface RuleOptions {
  /** What the model is told while the rule is unmet, in place of the default wording. */
  description?: string | undefined;
}

export interface CommandOptions extends RuleOptions {
  /** The tool that runs the command, or its name. */
  tool?: string | { name: string } | undefined;
  args?: ArgsPattern | undefined;
}

/**
 * A rule from any predicate of the finished calls, oldest first, and the answer.
 *
 * @example
 * ```ts
 * completionRule("the answer names an order", (_calls, answer) => /order \d+/.test(answer));
 * ```
 */
export function completionRule(description: string, isMet: CompletionRule["isMet"]): CompletionRule {
  if (typeof description !== "string" || !description.trim() || typeof isMet !== "function")
    throw new NonokaError("invalid_argument", "A completion rule needs a description and a function.");
  return { description, isMet };
}

/**
 * Some call of the tool has succeeded. One that reported an exit code other than 0 has not.
 *
 * @example
 * ```ts
 * const completionContract = { rules: [toolSucceeded(refund, { args: { orderId: "7" } })] };
 * ```
 */
export function toolSucceeded(
  tool: string | { name: string },
  { args, description }: Omit<CommandOptions, "tool"> = {},
): CompletionRule {
  const { matches, text } = callPattern(tool ?? "", args);
  return completionRule(description ?? `${text} has succeeded`, (evidence) =>
    evidence.some((call) => call.status === "ok" && !call.receipt?.exitCode && matches(call)),
  );
}

/**
 * Each glob matches a path that a receipt attests as created, modified or deleted. Any path will do by default.
 *
 * @example
 * ```ts
 * pathsChanged(["src/**", "CHANGELOG.md"]);
 * ```
 */
export function pathsChanged(
  globs: string | readonly string[] = "**",
  { description }: RuleOptions = {},
): CompletionRule {
  const list = [globs].flat();
  if (list.length === 0 || !list.every((glob) => typeof glob === "string" && glob !== ""))
    throw new NonokaError("invalid_argument", `pathsChanged() takes a glob such as "src/**", or a list of them.`);
  const matchers = list.map((glob) => picomatch(glob, { dot: true }));
  const wanted = list.map((glob) => `a file matching ${glob} has changed`).join(", and ");
  return completionRule(description ?? wanted, (evidence) => {
    const paths = changedPaths(evidence);
    return matchers.every((isMatch) => paths.some((path) => isMatch(path)));
  });
}

/**
 * The latest run of a command exited with 0, and no call has changed the workspace since. With neither `tool` nor
 * `args`, any call that reports an exit code is the command.
 *
 * @example
 * ```ts
 * commandPassed({ tool: "shell", args: { command: "npm test" } });
 * ```
 */
export function commandPassed(options: CommandOptions = {}): CompletionRule {
  const { tool, args, description, ...unknown } = options;
  // An option that was ignored would let any command pass for the one that was meant.
  if (Object.keys(unknown).length > 0) {
    const example = `{ tool: "shell", args: { command: "npm test" } }`;
    throw new NonokaError("invalid_argument", `commandPassed() takes options such as ${example}.`);
  }
  const { matches, text } = callPattern(tool, args);
  const isCommand = (call: FinishedCall): boolean =>
    mayHaveRun(call) && (tool || args ? matches(call) : call.receipt?.exitCode !== undefined);
  return completionRule(description ?? `${text} has exited with 0 after the last change to any file`, (evidence) => {
    // The command may itself write files, such as a report: its exit code still comes after them.
    const last = evidence.findLast((call) => isCommand(call) || isChange(call));
    return last !== undefined && isCommand(last) && last.status === "ok" && last.receipt?.exitCode === 0;
  });
}
