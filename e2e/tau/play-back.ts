import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Dice } from "../simulation/dice.js";
import { Airline } from "./airline.js";
import { ledgerFault } from "./checks.js";
import { type Job, KILL_POINTS, type KillPoint, type Report, type Settlement } from "./jobs.js";
import { type ModelServer, startModelServer } from "./model-server.js";
import { type Conversation, writesOf } from "./recordings.js";
import { runWorker } from "./worker-process.js";

export interface Playback {
  ended: number;
  requests: number;
  writes: number;
  processes: number;
  /** How often a conversation was at each point when its process was killed. */
  kills: Record<KillPoint, number>;
  settledBy: Record<Settlement["by"], number>;
  faults: string[];
}

/** Starting a process costs more than playing a conversation, so one kill serves many. */
const BATCH_SIZE = 40;

/** Every write is killed at one of its points, which the seed chooses, and at each other one with `extraKillChance`. */
export async function playBack(conversations: Conversation[], seed: number, extraKillChance = 0.5): Promise<Playback> {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-tau-"));
  const server = await startModelServer(conversations);
  const playback: Playback = {
    ended: 0,
    requests: 0,
    writes: 0,
    processes: 0,
    kills: { "before effect": 0, "after effect": 0, "after result": 0 },
    settledBy: { recover: 0, person: 0 },
    faults: server.faults,
  };
  try {
    const jobs = conversations.map((conversation, n) => planJob(conversation, new Dice(seed, n), extraKillChance));
    await runJobs(jobs, folder, server.baseURL, playback);
    for (const conversation of conversations) audit(conversation, folder, server, playback);
    return playback;
  } finally {
    server.close();
    rmSync(folder, { recursive: true });
  }
}

function planJob(conversation: Conversation, dice: Dice, extraKillChance: number): Job {
  const kills = writesOf(conversation).flatMap((_, write) => {
    const certain = dice.pick(KILL_POINTS);
    const points = KILL_POINTS.filter((point) => point === certain || dice.chance(extraKillChance));
    return points.map((point) => ({ write, point }));
  });
  return { conversation, exchange: 0, kills };
}

async function runJobs(queue: Job[], folder: string, baseURL: string, playback: Playback): Promise<void> {
  const lastKills = new Map<Job, KillPoint>();
  while (queue.length > 0) {
    // Those with the most kills left go first, since each of their kills takes a process.
    const jobs = queue.sort((one, other) => other.kills.length - one.kills.length).splice(0, BATCH_SIZE);
    const reports = await runWorker({ folder, baseURL, jobs });
    playback.processes++;

    for (const job of jobs) {
      const report = reports.find(({ id }) => id === job.conversation.id);
      const fault = report ? reportFault(job, report, lastKills.get(job)) : "Its process died or hung.";
      if (fault) playback.faults.push(`${job.conversation.id}: ${fault}`);
      for (const { by } of report?.settlements ?? []) playback.settledBy[by]++;
      if (report?.status === "ended") playback.ended++;
      const [kill, ...kills] = job.kills;
      if (report?.status !== "held" || !kill) continue;
      playback.kills[kill.point]++;
      lastKills.set(job, kill.point);
      queue.push(Object.assign(job, { exchange: report.exchange, kills }));
    }
  }
}

/** A kill inside a tool must leave exactly one call in doubt, and nothing else may leave any. */
function reportFault({ kills }: Job, report: Report, lastKill: KillPoint | undefined): string | undefined {
  if (report.status === "failed") return report.reason;
  if (report.status === "ended" && kills[0]) return `It never reached ${JSON.stringify(kills[0])}.`;
  const expected = lastKill === undefined || lastKill === "after result" ? [] : [lastKill === "after effect"];
  const found = report.settlements.map(({ happened }) => happened);
  if (found.join() === expected.join()) return undefined;
  return `After ${lastKill ? `a kill ${lastKill}` : "no kill"}, its doubts were ${JSON.stringify(report.settlements)}.`;
}

function audit(conversation: Conversation, folder: string, server: ModelServer, playback: Playback): void {
  const { id, messages } = conversation;
  const ledger = new Airline(folder, conversation).ledger();
  const answered = server.answered.get(id) ?? [];
  playback.writes += ledger.length;
  playback.requests += answered.length;

  const fault = ledgerFault(conversation, ledger);
  // First, since a wrong write also spoils the requests that follow it.
  if (fault) playback.faults.unshift(`${id}: ${fault}`);
  // No kill falls in a model call, so each reply is asked for once.
  const replies = [...messages.flatMap(({ role }, at) => (role === "assistant" ? at : [])), messages.length];
  const expected = messages.at(-1)?.role === "assistant" ? replies.slice(0, -1) : replies;
  if (answered.join() !== expected.join())
    playback.faults.push(`${id}: The model was asked after [${answered}] messages, and not after [${expected}].`);
}
