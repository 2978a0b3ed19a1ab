import { type Command, InvalidArgumentError, Option } from "commander";
import { collectNamed, type Lazy, named, wholeNumber } from "./arguments.js";

export function declareEvals(program: Command, lazy: Lazy): void {
  const evals = program
    .command("eval")
    .description("run evals, and fail if the agent does worse than it should")
    .argument("[files...]", "YAML, JSON Lines or modules (default: evals/*.eval.* beside the config)")
    .option("-a, --agent <name>", "the agent, in place of the file's")
    .option("--case <id>", "only this case (repeatable)", collectNamed)
    .option("--trials <count>", "how many times to run each case", wholeNumber)
    .option("--concurrency <count>", "how many trials to run together (default: 4)", wholeNumber)
    .option("--baseline <path>", "an earlier JSON report, or a folder of them, to compare with", named)
    .option("--min-pass-rate <rate>", "the least pass^1 that passes (default: 1, or 0 with a baseline)", fraction)
    .option("--live <tool>", "really run this tool, side effects and all (repeatable)", collectNamed)
    .option("--crashes", "kill each trial's process every few commits")
    .option("--rescore", "score the last run again, without running the agent")
    .addOption(new Option("--fresh", "start anew, even if the last run is unfinished").conflicts("rescore"))
    .option("--out <folder>", "where to write the JSON and HTML reports (default: .nonoka/evals)", named)
    .action(lazy(async () => (await import("../commands/eval.js")).runEvals));
  evals
    .command("add")
    .description("make a case of a stored session")
    .argument("<session>", "the session")
    .argument("[file]", "the YAML or JSON Lines file to add it to (default: evals/AGENT.eval.yaml)")
    .option("--id <id>", "the case's id (default: the session's)", named)
    .option("--judge", "also have a model compare the answer with the session's")
    .action(lazy(async () => (await import("../commands/eval-add.js")).add));
}

function fraction(text: string): number {
  if (/^(0?\.\d+|0|1(\.0+)?)$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError("It must be a number from 0 to 1, such as 0.9.");
}
