// pnpm --filter @nonoka/e2e simulate [--crashes 100000] [--seed 1] [--only workflows] [--keep-going] [--history 42]
import { parseArgs } from "node:util";
import { FAMILIES, type Family } from "./program/generate.js";
import { describePlayed } from "./report.js";
import { type Played, simulate } from "./simulate.js";
import { Tally } from "./tally.js";

const PROGRESS_EVERY_MS = 10_000;
/** Where even `--keep-going` stops, since failed histories bring the target no nearer. */
const MAX_FAILURES = 500;

const { values } = parseArgs({
  options: {
    crashes: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
    history: { type: "string" },
    only: { type: "string" },
    "keep-going": { type: "boolean", default: false },
  },
});
const seed = wholeNumber("seed", values.seed);
if (values.history === undefined) await playMany(wholeNumber("crashes", values.crashes));
else await playOne(wholeNumber("history", values.history));

async function playOne(from: number): Promise<void> {
  for await (const played of simulate({ seed, from })) {
    console.log(describePlayed(played));
    process.exitCode = played.violations.length > 0 ? 1 : 0;
    return;
  }
}

async function playMany(target: number): Promise<void> {
  // Most errors here are thrown on purpose, and their stacks cost time. `--history` keeps them.
  Error.stackTraceLimit = 0;
  const tally = new Tally();
  const failures = new Map<string, Played[]>();
  const began = realNow();
  let [histories, failed, crashes, reportedAt] = [0, 0, 0, began];
  function progress(): string {
    const seconds = (realNow() - began) / 1000;
    return `${crashes} crash points passed in ${histories} histories, ${seconds.toFixed(0)} s, ${Math.round(crashes / seconds)} a second`;
  }

  for await (const played of simulate({ seed, tally, only: family(values.only) })) {
    histories++;
    const [violation] = played.violations;
    if (violation && !values["keep-going"]) {
      console.log(`${describePlayed(played)}\nBefore it: ${progress()}.`);
      process.exitCode = 1;
      return;
    }
    if (violation) {
      const kind = `${violation.check}: ${violation.message.replace(/\S*\d\S*/g, "…").slice(0, 120)}`;
      failures.set(kind, shortest([...(failures.get(kind) ?? []), played]));
      tally.count("violation", kind);
      failed++;
    } else crashes += played.crashes;
    if (crashes >= target || failed >= MAX_FAILURES) break;
    if (realNow() - reportedAt < PROGRESS_EVERY_MS) continue;
    reportedAt = realNow();
    console.log(progress());
  }

  console.log(`${tally}\n\nSeed ${seed}: ${progress()}.`);
  for (const [kind, examples] of failures)
    console.log(`FAILED ${kind}\n  shortest histories: ${examples.map(({ number }) => number).join(", ")}`);
  process.exitCode = failures.size > 0 ? 1 : 0;
}

/** In milliseconds. The usual clocks are virtual while histories are played. */
function realNow(): number {
  return process.uptime() * 1000;
}

/** Those that reach their violation soonest, which are the easiest to read. */
function shortest(failures: Played[]): Played[] {
  const lengthOf = ({ violations }: Played): number => violations[0]?.index ?? 0;
  return failures.sort((one, other) => lengthOf(one) - lengthOf(other)).slice(0, 6);
}

function family(text: string | undefined): Family | undefined {
  const found = FAMILIES.find((name) => name === text);
  if (found || text === undefined) return found;
  throw new Error(`--only must be ${FAMILIES.join(" or ")}, not "${text}".`);
}

function wholeNumber(option: string, text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new Error(`--${option} must be a whole number below a billion, not "${text}".`);
}
