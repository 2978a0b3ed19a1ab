import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { count } from "../terminal/figures.js";

export async function check({ terminal, project, json }: Invocation): Promise<number> {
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
