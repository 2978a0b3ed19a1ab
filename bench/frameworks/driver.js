// node driver.js [A B C D E F G] [--peers a,b] [--turns 100] [--sessions 1000] [--repeats 5] [--trials 3] [--out file]
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import Database from "better-sqlite3";
import { peers } from "./peers.js";
import { tarballOf } from "./tarballs.js";

const TIME_CAP_MS = 120_000;
const DISK_CAP_BYTES = 3e9;
const REPEAT_BUDGET_MS = 20_000; // a measurement that has used this much is not repeated again
const here = import.meta.dirname;
const env = {
  ...process.env,
  NODE_ENV: "production",
  DO_NOT_TRACK: "1",
  OTEL_SDK_DISABLED: "true",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "1",
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LANGCHAIN_TRACING_V2: "false",
  PI_TELEMETRY: "0",
};
for (const name of ["LANGCHAIN_TRACING", "LANGCHAIN_VERBOSE"]) delete env[name];

const text = (value) => ({ type: "string", default: value });
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peers: text(Object.keys(peers).join()),
    turns: text("100"),
    sessions: text("1000"),
    repeats: text("5"),
    trials: text("3"),
    out: text("results.jsonl"),
  },
});
const select = (keep) => flags.peers.split(",").filter((name) => keep(peers[name]));
const median = (xs) => {
  const s = xs.toSorted((a, b) => a - b);
  return (s[(s.length - 1) >> 1] + s[s.length >> 1]) / 2;
};
const bytesIn = (dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .map((name) => fs.lstatSync(join(dir, name), { throwIfNoEntry: false }))
    .reduce((sum, stat) => sum + (stat?.isFile() ? stat.size : 0), 0);

function report(row, samples) {
  console.log(JSON.stringify(row, (_, v) => (typeof v === "number" ? Number(v.toFixed(2)) : v)));
  fs.appendFileSync(flags.out, `${JSON.stringify({ ...row, node: process.version, samples })}\n`);
}

async function inTempDir(fn) {
  const dir = fs.mkdtempSync(join(tmpdir(), "peers-"));
  try {
    return await fn(dir);
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

/** Runs worker.js under both caps and resolves to everything it said, merged. */
function work(job, onReady) {
  const child = spawn(process.execPath, [join(here, "worker.js"), JSON.stringify(job)], { env, cwd: job.dir });
  const result = { load: loadavg()[0] };
  let stderr = "";
  const stop = (error) => {
    Object.assign(result, { error, bytesAtStop: bytesIn(job.dir) });
    child.kill("SIGKILL");
  };
  const timeCap = setTimeout(stop, TIME_CAP_MS, "over cap (time)");
  const diskCap = setInterval(() => bytesIn(job.dir) > DISK_CAP_BYTES && stop("over cap (disk)"), 250);
  child.stderr.on("data", (chunk) => {
    stderr = (stderr + chunk).slice(-4000);
  });
  createInterface(child.stdout).on("line", (line) => {
    if (!line.startsWith("@")) return;
    const message = JSON.parse(line.slice(1));
    Object.assign(result, message);
    if (message.killMe) child.kill("SIGKILL");
    if (message.ready) onReady(child);
  });
  return new Promise((resolve) =>
    child.on("close", (code, signal) => {
      clearTimeout(timeCap);
      clearInterval(diskCap);
      if (code !== 0 && !result.killMe)
        result.error ??= `exit ${code ?? signal}: ${/.*error.*/i.exec(stderr)?.[0] ?? stderr}`;
      resolve(result);
    }),
  );
}

/** Size of the database once its WAL is folded in. */
function settledBytes(path) {
  const db = new Database(path);
  db.pragma("wal_checkpoint(TRUNCATE)");
  db.close();
  return fs.statSync(path).size;
}

function sampleOf(job) {
  return inTempDir(async (dir) => {
    const result = await work({ ...job, dir });
    if (!result.error && peers[job.peer].durable) result.diskBytes = settledBytes(join(dir, "size.db"));
    return result;
  });
}

/** Repeats jobs in fresh processes and reports the median of every number. They take turns, so drift falls on all alike. */
async function measure(section, jobs, repeats = Number(flags.repeats)) {
  const runs = jobs.map((job) => ({ job, samples: [], spentMs: 0 }));
  for (let round = 0; round < repeats; round++) {
    for (const run of runs.filter(({ samples, spentMs }) => spentMs < REPEAT_BUDGET_MS && !samples.at(-1)?.error)) {
      const start = Date.now();
      run.samples.push(await sampleOf(run.job));
      run.spentMs += Date.now() - start;
    }
  }
  for (const { job, samples } of runs) {
    const medians = Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((s) => s[key]))]));
    report(
      { section, ...job, processes: samples.length, ...(samples.at(-1).error ? samples.at(-1) : medians) },
      samples,
    );
  }
}

function perTurn(section, keep) {
  const lengths = (peer) => [...flags.turns.split(",").map(Number), ...(peers[peer].long ? [10_000] : [])];
  return measure(
    section,
    select(keep).flatMap((peer) => lengths(peer).map((turns) => ({ task: "turns", peer, turns }))),
  );
}

function installAlone(dir, packages) {
  const pinned = JSON.parse(fs.readFileSync(join(here, "package.json"))).dependencies;
  fs.writeFileSync(
    join(dir, "package.json"),
    JSON.stringify({ dependencies: Object.fromEntries(packages.map((p) => [p, pinned[p] ?? tarballOf(p)])) }),
  );
  execFileSync(
    "npm",
    ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error"],
    { cwd: dir, env },
  );
  const installed = JSON.parse(fs.readFileSync(join(dir, "node_modules/.package-lock.json"))).packages;
  return { packages: Object.keys(installed).length, installedMb: bytesIn(join(dir, "node_modules")) / 1e6 };
}

async function stressTrial(dir, peer, scenario) {
  const job = { task: "stress", peer, scenario, dir };
  const ledger = () =>
    fs.existsSync(join(dir, "ledger")) ? fs.readFileSync(join(dir, "ledger"), "utf8").trim().split("\n") : [];
  const first = await work({ ...job, action: "run" });
  const asPlanned = scenario === "approval" ? first.answer === "paused" && !ledger().length : first.killMe;
  if (!asPlanned) return { outcome: `invalid trial: ${JSON.stringify(first)}` };

  const waiting = [];
  const releaseTogether = (child) => waiting.push(child) === 2 && waiting.map((c) => c.stdin.write("go\n"));
  const resumed = await Promise.all(
    scenario === "approval"
      ? [0, 1].map(() => work({ ...job, action: "approve", barrier: true }, releaseTogether))
      : [work({ ...job, action: "recover" })],
  );
  const executions = (scenario === "batch" ? ["1", "2", "3"] : ["1"]).map(
    (i) => ledger().filter((line) => line === i).length,
  );
  return {
    outcome: `executions ${executions}; ${resumed
      .map((r) => r.answer ?? r.error)
      .sort()
      .join(" | ")}`,
    resumed,
  };
}

const sections = {
  A: () => perTurn("A", (p) => !p.durable),
  B: () => perTurn("B", (p) => p.durable),
  async C() {
    await measure(
      "C",
      select((p) => p.packages).map((peer) => ({ task: "import", peer })),
      15,
    );
    for (const peer of select((p) => p.packages)) {
      report({
        section: "C",
        task: "install",
        peer,
        ...(await inTempDir((dir) => installAlone(dir, peers[peer].packages))),
      });
    }
  },
  D: () =>
    measure(
      "D",
      select((p) => p.concurrent).map((peer) => ({ task: "concurrent", peer, sessions: Number(flags.sessions) })),
    ),
  E: () =>
    measure(
      "E",
      select((p) => p.long && p.options?.readOnly).map((peer) => ({ task: "resume", peer, turns: 10_000 })),
    ),
  async F() {
    for (const peer of select((p) => p.stress)) {
      for (const scenario of ["crash", "batch", "approval"]) {
        const trials = [],
          outcomes = {};
        while (trials.length < Number(flags.trials))
          trials.push(await inTempDir((dir) => stressTrial(dir, peer, scenario)));
        for (const { outcome } of trials) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
        report({ section: "F", peer, scenario, outcomes }, trials);
      }
    }
  },
  G: () =>
    measure(
      "G",
      select((p) => p.long && p.options?.readOnly).map((peer) => ({ task: "chat", peer, prompts: 2000 })),
    ),
};
fs.rmSync(flags.out, { force: true });
for (const name of positionals.length ? positionals : Object.keys(sections)) await sections[name]();
