import { existsSync } from "node:fs";
import { loadPlan } from "@nonoka/config";
import { NonokaError } from "@nonoka/core";
import { own } from "@nonoka/core/internal";
import { ownershipOf, type StartOptions } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import type { Project } from "../invocation/project.js";
import { followRun, type StartRun } from "../runs/follow-run.js";
import { readPrompt, warnOfUnreadStdin } from "../runs/read-input.js";
import { readJson } from "../runs/read-json.js";
import { reportLastResult } from "../runs/report-result.js";
import { startPrompt } from "../runs/start-prompt.js";

interface RunOptions {
  agent?: string;
  session?: string;
  owner?: string;
  tenant?: string;
  requestId?: string;
  supersede?: boolean;
  attach?: readonly string[];
  plan?: string;
  workflow?: string;
  input?: string;
}

export async function run(cli: Invocation, given: RunOptions, words: readonly string[]): Promise<number> {
  const { project, terminal } = cli;
  const { plan, workflow } = given;
  if (plan !== undefined && words.length > 0)
    throw new NonokaError("invalid_argument", "Give a prompt or --plan, not both.");
  if (workflow !== undefined && words.length > 0)
    throw new NonokaError("invalid_argument", "A workflow takes no prompt. Give its input with --input.");
  if (workflow === undefined && given.input !== undefined)
    throw new NonokaError("invalid_argument", "--input goes with --workflow.");
  warnOfUnreadStdin(terminal, words);
  const options = { ...given, session: await project.storedId(given.session, ownershipOf(given)) };
  let start: StartRun;
  if (workflow !== undefined) start = await workflowRun(cli, options, workflow);
  else start = plan === undefined ? await promptRun(project, options, words) : await planRun(project, options, plan);
  return reportLastResult(cli, await followRun(cli, start));
}

async function promptRun(project: Project, options: RunOptions, words: readonly string[]): Promise<StartRun> {
  const name = await project.agentName(options.agent, options.session);
  const prompt = await readPrompt(words, options.attach ?? []);
  const [agent, runner] = [await project.agent(name), await project.runner()];
  return (live) => startPrompt(runner, agent, prompt, { ...live, ...startOptions(options) });
}

async function planRun(project: Project, options: RunOptions, source: string): Promise<StartRun> {
  const { plans } = await project.config();
  const entry = own(plans, source);
  if (!entry && !existsSync(source)) {
    const names = Object.keys(plans).join(", ") || "none";
    throw new NonokaError("invalid_argument", `There is no file "${source}". Plans in the config: ${names}.`);
  }
  // A plan needs no model, and so no API key.
  const name = await project.agentName(options.agent ?? entry?.agent, options.session);
  const [agent, runner] = [await project.agent(name, { offline: true }), await project.runner()];
  const plan = await (entry?.build([agent]) ?? loadPlan(source, [agent]));
  return (live) => runner.runPlanStream(agent, plan, { ...live, ...startOptions(options) });
}

async function workflowRun({ project, terminal }: Invocation, options: RunOptions, name: string): Promise<StartRun> {
  const workflow = await project.workflow(name);
  const input = await readJson(terminal, "The input", options.input, workflow.input?.schema);
  const runner = await project.runner();
  return (live) => runner.runWorkflowStream(workflow, input, { ...live, ...startOptions(options) });
}

function startOptions({ session, requestId, supersede, ...whose }: RunOptions): StartOptions {
  return { sessionId: session, requestId, supersede, ...ownershipOf(whose) };
}
