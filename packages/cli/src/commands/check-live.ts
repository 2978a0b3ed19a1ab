import { NonokaError } from "@nonoka/core";
import { teamOf } from "@nonoka/core/internal";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { type BatteryReport, runBattery } from "../live/battery.js";
import { limitsFor, mostCostOf } from "../live/budget.js";
import { getConsent, type Quote, titleOf } from "../live/consent.js";
import type { ProbeStatus } from "../live/outcome.js";
import { showProbe } from "../live/show-probe.js";
import { targetsOf } from "../live/targets.js";
import { count, usageLine } from "../terminal/figures.js";

export interface LiveOptions {
  agent?: string;
  yes?: boolean;
  maxTokens?: number;
}

type ModelReport = BatteryReport & { model: string; agents: string[]; limits: Quote["limits"] };

/** Room for a reasoning model to think about a trivial task. */
const DEFAULT_MAX_TOKENS = 2000;
const ACCEPTED: readonly ProbeStatus[] = ["passed", "passed_with_changes", "skipped"];

export async function checkLive(cli: Invocation, options: LiveOptions): Promise<number> {
  const { terminal, project, signals, json } = cli;
  const quotes = await quotesFor(cli, options);
  await getConsent(cli, quotes, options.yes === true);

  const controller = new AbortController();
  const { signal } = controller;
  const models = await signals.handling(
    () => controller.abort(),
    async () => {
      const reports: ModelReport[] = [];
      for (const quote of quotes) reports.push(await checkModel(cli, quote, signal));
      return reports;
    },
  );

  const statuses = models.flatMap(({ probes }) => probes.map(({ status }) => status));
  const ok = statuses.every((status) => ACCEPTED.includes(status));
  if (json) terminal.json({ path: (await project.config()).path, ok, models });
  else terminal.printRow(`${ok ? "✓" : "✗"} ${tally(statuses)}`, ok ? "green" : "red");
  if (signal.aborted) return signals.draining ? EXIT.terminated : EXIT.cancelled;
  return ok ? EXIT.completed : EXIT.failed;
}

async function quotesFor({ project }: Invocation, { agent, maxTokens }: LiveOptions): Promise<Quote[]> {
  if (maxTokens === 0) throw new NonokaError("invalid_argument", "--max-tokens must be 1 or more.");
  const config = await project.config();
  const names = agent === undefined ? Object.keys(config.agents) : [agent];
  const entries = await Promise.all(names.map((name) => project.agent(name)));
  const agents = [...new Set([...entries, ...entries.flatMap((entry) => [...teamOf(entry).values()])])];
  const quotes: Quote[] = [];
  for (const target of targetsOf(agents, maxTokens ?? DEFAULT_MAX_TOKENS, config.extraBody)) {
    const limits = limitsFor(target.settings.maxTokens);
    quotes.push({
      target,
      limits: { ...limits, costUsd: mostCostOf(await config.prices(), target.model, limits) },
    });
  }
  if (quotes.length > 0) return quotes;
  throw new NonokaError("invalid_config", `There is no model to check. Give an agent a "model" in ${config.path}.`);
}

async function checkModel(cli: Invocation, { target, limits }: Quote, signal: AbortSignal): Promise<ModelReport> {
  const { terminal, project, json } = cli;
  if (json) terminal.note(`Checking ${titleOf(target)}`, "dim");
  else terminal.printRow(titleOf(target), "bold");
  const report = await runBattery(await project.config(), target, {
    signal,
    onProbe: (probe) => json || showProbe(terminal, probe),
  });
  if (!json) terminal.printRow(`  Spent: ${count(report.requests, "request")} · ${usageLine(report.usage)}`, "dim");
  return { model: target.model, agents: target.agents, limits, ...report };
}

function tally(statuses: readonly ProbeStatus[]): string {
  const labels: Partial<Record<ProbeStatus, string>> = {
    passed: "worked",
    passed_with_changes: "worked with changes",
    skipped: "skipped",
    not_tried: "not tried",
  };
  const words = statuses.map((status) => labels[status] ?? "failed");
  const counts = [...new Set(words)].map((word) => `${words.filter((each) => each === word).length} ${word}`);
  return `${count(statuses.length, "probe")}: ${counts.join(", ")}.`;
}
