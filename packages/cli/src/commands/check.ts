import { NonokaError } from "@nonoka/core";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { openQueue } from "../services/queue.js";
import { count, moment } from "../terminal/figures.js";
import { checkLive, type LiveOptions } from "./check-live.js";
import { checkWaiting } from "./check-waiting.js";

export async function check(
  cli: Invocation,
  options: LiveOptions & { live?: boolean; waiting?: boolean },
): Promise<number> {
  if (options.live) return checkLive(cli, options);
  if (options.yes || options.agent !== undefined || options.maxTokens !== undefined)
    throw new NonokaError("invalid_argument", "--yes, --agent and --max-tokens go with --live.");
  if (options.waiting) return checkWaiting(cli);
  const { terminal, project, json } = cli;
  const config = await project.config();
  const { agents, warnings } = await config.check();
  if (config.queue?.schema) warnings.push(...(await queueFaults(cli)));
  const plans = Object.keys(config.plans);
  const workflows = Object.keys(await config.workflows());
  const events = (await config.events()).map(({ name }) => name);
  const schedules = (await config.schedules()).map(({ name, cron, timezone, workflow, next }) => ({
    name,
    cron,
    timezone,
    workflow: workflow.name,
    nextAt: next(Date.now()),
  }));
  if (json) {
    terminal.json({ path: config.path, agents, plans, workflows, events, schedules, warnings });
    return EXIT.completed;
  }
  for (const { name, models, tools, skills, handoffs } of agents) {
    terminal.printRow(name, "bold");
    for (const [label, names] of Object.entries({ models, tools, skills }))
      terminal.printRow(`  ${label.padEnd(8)}${names.join(", ") || "none"}`);
    if (handoffs.length > 0) terminal.printRow(`  hands off to ${handoffs.join(", ")}`);
  }
  for (const [label, names] of Object.entries({ Plans: plans, Workflows: workflows, Events: events }))
    if (names.length > 0) terminal.printRow(`${label}: ${names.join(", ")}`);
  for (const { name, cron, timezone, workflow, nextAt } of schedules)
    terminal.printRow(
      `Schedule ${name}: ${workflow} at "${cron}" ${timezone}, next ${nextAt === undefined ? "never" : moment(nextAt)}`,
    );
  for (const warning of warnings) terminal.warn(warning);
  terminal.print(
    `✓ ${config.path} is valid${warnings.length > 0 ? `, with ${count(warnings.length, "warning")}` : ""}.`,
    "green",
  );
  return EXIT.completed;
}

/** A pooler or a missing privilege can stop a queue where the store works. That is a warning, since it may go unused. */
async function queueFaults(cli: Invocation): Promise<string[]> {
  const queue = await openQueue(cli, true);
  try {
    await queue.check();
    return [];
  } catch (error) {
    if (!(error instanceof NonokaError)) throw error;
    return [`"nonoka worker" and "nonoka serve --queue" cannot start. ${error.message}`];
  } finally {
    await queue.close();
  }
}
