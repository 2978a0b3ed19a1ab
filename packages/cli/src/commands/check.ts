import { NonokaError } from "@nonoka/core";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { count } from "../terminal/figures.js";
import { checkLive, type LiveOptions } from "./check-live.js";

export async function check(cli: Invocation, options: LiveOptions & { live?: boolean }): Promise<number> {
  if (options.live) return checkLive(cli, options);
  if (options.yes || options.agent !== undefined || options.maxTokens !== undefined)
    throw new NonokaError("invalid_argument", "--yes, --agent and --max-tokens go with --live.");
  const { terminal, project, json } = cli;
  const config = await project.config();
  const { agents, warnings } = await config.check();
  const plans = Object.keys(config.plans);
  if (json) {
    terminal.json({ path: config.path, agents, plans, warnings });
    return EXIT.completed;
  }
  for (const { name, models, tools, skills } of agents) {
    terminal.printRow(name, "bold");
    for (const [label, names] of Object.entries({ models, tools, skills }))
      terminal.printRow(`  ${label.padEnd(8)}${names.join(", ") || "none"}`);
  }
  if (plans.length > 0) terminal.printRow(`Plans: ${plans.join(", ")}`);
  for (const warning of warnings) terminal.warn(warning);
  terminal.print(
    `✓ ${config.path} is valid${warnings.length > 0 ? `, with ${count(warnings.length, "warning")}` : ""}.`,
    "green",
  );
  return EXIT.completed;
}
