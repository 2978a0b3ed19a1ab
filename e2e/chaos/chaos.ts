import { setMaxListeners } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { JournalRecord } from "@nonoka/core";
import fc from "fast-check";
import { type PostgresServer, startPostgres } from "../../packages/store-postgres/test/postgres-server.js";
import { type RedisServer, startRedis } from "../../packages/store-redis/test/redis-server.js";
import type { Effect, Evidence } from "./check.js";
import { Customers, type Order } from "./customers.js";
import { type Site, Supervised } from "./fleet.js";
import { CREATE_LEDGER, readLedger } from "./ledger.mjs";

export interface ChaosOptions {
  /** Fixes the sessions and the faults. Where in a run each fault lands also depends on the machine. */
  seed: number;
  sessions: number;
  timeLimitMs: number;
  store: "redis" | "postgres";
  /** On Postgres: every effect is a transactional tool's, so no session may end in doubt. */
  transactional?: boolean;
  /**
   * True by default. If false, the store is told to trust a Redis that a restart empties, which the checker must
   * notice.
   */
  persistent?: boolean;
}

export interface Outcome {
  evidence: Evidence[];
  faults: Record<Fault, number>;
  /** Requests that were turned down, and jobs that were given up. */
  refusals: string[];
}

type Fault = "kill" | "freeze" | "store";

const WORKERS = 4;
const SESSIONS_PER_FAULT = 10;
/** Shuffled anew for each five faults. */
const MIX: Fault[] = ["kill", "kill", "freeze", "freeze", "store"];

const between = (min: number, max: number): fc.Arbitrary<number> => fc.noBias(fc.integer({ min, max }));
const step = fc.record({
  tool: fc.constantFrom("lookup", "charge", "ship", "refund"),
  ms: between(0, 60),
  approved: between(0, 4).map((roll) => roll > 0),
});
const order = fc.record({
  steps: fc.array(step, { minLength: 2, maxLength: 6 }),
  viaServer: fc.boolean(),
  asWorkflow: between(0, 2).map((roll) => roll === 0),
});
const faultMix = fc.shuffledSubarray(MIX, { minLength: MIX.length });
// A freeze may be shorter or longer than the lease of two seconds.
const timing = fc.record({ victim: between(0, 11), delayMs: between(0, 80), lastsMs: between(500, 6000) });

/** Runs sessions on four worker processes and a server of its own, and breaks both while they work. */
export async function runChaos(options: ChaosOptions): Promise<Outcome> {
  const { seed, sessions, timeLimitMs, store, transactional = false, persistent = true } = options;
  const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number): T[] =>
    fc.sample(arbitrary, { seed, numRuns, unbiased: true });
  const orders = sample(order, sessions).map((each, index): Order => ({ id: `order-${index}`, ...each }));
  const deadline = AbortSignal.timeout(timeLimitMs);
  setMaxListeners(0, deadline);
  const folder = mkdtempSync(join(tmpdir(), "nonoka-chaos-"));
  const ledger = join(folder, "ledger");
  writeFileSync(ledger, "");
  const server = store === "redis" ? await startRedis({ aof: persistent }) : await startPostgres();
  const table = transactional ? (server as PostgresServer) : undefined;
  await table?.sql(CREATE_LEDGER);
  const site: Site = { url: server.url, ledger, transactional, assumeDurable: !persistent };
  const workers = Array.from({ length: WORKERS }, () => new Supervised(site));
  const customers = new Customers(site, deadline);
  const faults = { kill: 0, freeze: 0, store: 0 };
  const underWay: Promise<unknown>[] = [];

  async function breakThings(): Promise<void> {
    const rounds = Math.ceil(sessions / SESSIONS_PER_FAULT);
    const kinds = sample(faultMix, rounds).flat();
    for (const [round, { victim, delayMs, lastsMs }] of sample(timing, rounds).entries()) {
      const ready = (): Supervised[] => workers.filter(({ isReady }) => isReady);
      while (ready().length < WORKERS - 1) await sleep(50, undefined, { signal: deadline });
      const worker = ready()[victim % ready().length] as Supervised;
      const batch = orders.slice(round * SESSIONS_PER_FAULT, (round + 1) * SESSIONS_PER_FAULT);
      underWay.push(...batch.map((each) => customers.place(each)));
      await worker.nextTool(2000);
      await sleep(delayMs);
      const kind = kinds[round] as Fault;
      faults[kind]++;
      if (kind === "kill") worker.kill();
      else if (kind === "freeze") underWay.push(worker.freeze(lastsMs));
      else await restart(server, lastsMs / 2);
    }
    await Promise.all(underWay);
  }

  try {
    let isBreaking = true;
    const breaking = breakThings().finally(() => {
      isBreaking = false;
    });
    await Promise.all([breaking, serveUntilIdle(customers, () => isBreaking, deadline)]).catch((error) => {
      // Whatever has not ended by the deadline is for the checker to report.
      if (!deadline.aborted) throw error;
    });
    await Promise.all(workers.map((worker) => worker.stop()));
    const rows = (await table?.sql("SELECT * FROM ledger")) ?? [];
    const evidence = await gather(customers, orders, [...readLedger(ledger), ...rows], !transactional);
    const failedJobs = await customers.queue.failures();
    return { evidence, faults, refusals: [...customers.refusals, ...failedJobs.map(({ message }) => message)] };
  } finally {
    await Promise.all([customers.close(), ...workers.map((worker) => worker.stop())]);
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}

async function restart(server: RedisServer | PostgresServer, downMs: number): Promise<void> {
  await server.kill();
  await sleep(downMs);
  await server.restart();
}

async function serveUntilIdle(customers: Customers, isBreaking: () => boolean, deadline: AbortSignal): Promise<void> {
  // Twice in a row, since a session may pause between one look and the next.
  for (let idleLooks = 0; idleLooks < 2; ) {
    const wasBreaking = isBreaking();
    const answered = await customers.answerApprovals();
    const { waiting, active, delayed } = await customers.patiently(() => customers.queue.counts());
    let toDo = answered + waiting + active + delayed;
    for (const status of ["running", "waiting"] as const)
      toDo += (await customers.patiently(() => customers.runner.listSessions({ status, limit: 1 }))).sessions.length;
    idleLooks = wasBreaking || toDo > 0 ? 0 : idleLooks + 1;
    await sleep(100, undefined, { signal: deadline });
  }
}

type Entry = { sessionId: string } & (Effect | { committed: JournalRecord });

async function gather(
  { runner }: Customers,
  orders: Order[],
  ledger: Entry[],
  mayBeInDoubt: boolean,
): Promise<Evidence[]> {
  const all = new Map<string, Evidence>();
  for (const { id, steps } of orders) {
    const session = await runner.getSession(id, { messages: false });
    const journal: JournalRecord[] = [];
    if (session) for await (const event of runner.watch(id, { until: "now" })) if ("seq" in event) journal.push(event);
    all.set(id, { id, steps, mayBeInDoubt, session, journal, effects: [], acknowledged: [] });
  }
  for (const entry of ledger) {
    const { effects, acknowledged } = all.get(entry.sessionId) as Evidence;
    if ("effect" in entry) effects.push(entry);
    else acknowledged.push(entry.committed);
  }
  return [...all.values()];
}
