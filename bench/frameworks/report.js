// Turns results.jsonl into the tables of docs/performance.md, and draws its chart.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { barChart } from "./chart.js";
import { peers } from "./peers.js";

const here = import.meta.dirname;
const rows = readFileSync(join(here, "results.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const find = (task, peer, turns) =>
  rows.find((row) => row.task === task && row.peer === peer && row.turns === turns) ?? {};
const at100 = (peer) => find("turns", peer, 100);
const figure = (value) => (Number.isFinite(value) ? Math.round(value).toLocaleString("en") : "not measured");

function table(head, body) {
  console.log([head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n"), "\n");
}

/** A target on the ratio of our figure to another. */
function target(measure, unit, ours, label, theirs, most) {
  const ratio = ours / theirs;
  return [
    measure,
    `${figure(ours)} ${unit}`,
    `${label}: ${figure(theirs)} ${unit}`,
    `${ratio.toFixed(2)}×`,
    `≤ ${most}×`,
    ratio <= most ? "yes" : "**no**",
  ];
}

const measured = (isDurable) =>
  Object.keys(peers)
    .filter((peer) => Boolean(peers[peer].durable) === isDurable && at100(peer).cpuUs)
    .sort((a, b) => at100(a).cpuUs - at100(b).cpuUs);
const bestDurable = measured(true).find((peer) => !["nonoka", "floor"].includes(peers[peer].adapter));
const [read, effect] = [at100("nonoka-sqlite-read"), at100("nonoka-sqlite-effect")];
const [crowd, crowdFloor] = [find("concurrent", "nonoka-sqlite-read"), find("concurrent", "floor-normal")];
const resume = find("resume", "nonoka-sqlite-read", 10_000);
const chat = find("chat", "nonoka-sqlite-read");
const long = (peer) =>
  target(
    `CPU per turn at 10,000 turns, ${peers[peer].label}`,
    "µs",
    find("turns", peer, 10_000).cpuUs,
    "at 100",
    at100(peer).cpuUs,
    1.2,
  );

table(
  ["Measure", "Nonoka", "Against", "Ratio", "Target", "Met"],
  [
    target("CPU per turn, `memoryStore`", "µs", at100("nonoka").cpuUs, "pi-agent-core", at100("pi").cpuUs, 1),
    target("CPU per turn, SQLite, read-only tool", "µs", read.cpuUs, "floor, NORMAL", at100("floor-normal").cpuUs, 2),
    target(
      "The same, beside the best durable peer",
      "µs",
      read.cpuUs,
      peers[bestDurable].label,
      at100(bestDurable).cpuUs,
      0.1,
    ),
    target(
      "Wall per turn, SQLite, tool with side effects",
      "µs",
      effect.wallUs,
      "floor, FULL",
      at100("floor-full").wallUs,
      1.5,
    ),
    long("nonoka"),
    long("nonoka-sqlite-read"),
    target("On disk per turn", "B", read.diskBytes / 100, "limit", 2800, 1),
    target("1,000 sessions of 5 turns at once, wall", "ms", crowd.wallMs, "floor, NORMAL", crowdFloor.wallMs, 2),
    target("The same, peak memory", "MB", crowd.peakRssMb, "floor, NORMAL", crowdFloor.peakRssMb, 2),
    target("Resume of 10,000 turns", "ms", resume.resumeMs, "reading its rows", resume.readMs, 2),
    target("CPU for the 2,000th prompt of a chat", "µs", chat.lateUs, "the 200th", chat.earlyUs, 1.3),
    target(
      "Cold import of core and runtime",
      "ms",
      find("import", "nonoka").wallMs,
      "AI SDK",
      find("import", "ai").wallMs,
      1,
    ),
  ],
);

table(
  ["No persistence", "CPU per turn, µs", "Cold import, ms", "Installed, MB", "Packages"],
  measured(false).map((peer) => [
    peers[peer].label,
    ...[
      at100(peer).cpuUs,
      find("import", peer).wallMs,
      find("install", peer).installedMb,
      find("install", peer).packages,
    ].map(figure),
  ]),
);

table(
  ["On SQLite", "CPU per turn, µs", "Wall per turn, µs", "On disk, KB", "`synchronous`"],
  measured(true).map((peer) => {
    const { cpuUs, wallUs, diskBytes, synchronous } = at100(peer);
    return [
      peers[peer].label,
      ...[cpuUs, wallUs, diskBytes / 1000].map(figure),
      ["OFF", "NORMAL", "FULL"][synchronous] ?? "per commit",
    ];
  }),
);

const outcomesOf = (peer, scenario) =>
  Object.entries(rows.find((row) => row.peer === peer && row.scenario === scenario)?.outcomes ?? {})
    .map(([outcome, trials]) => `${outcome.replaceAll("|", "/").replaceAll("\n", " ")} (${trials}×)`)
    .join("<br>");
table(
  ["Crashes", "Killed in a tool", "Killed in the third of three", "Two approvals at once"],
  Object.keys(peers)
    .filter((peer) => peers[peer].stress)
    .map((peer) => [
      peers[peer].label,
      ...["crash", "batch", "approval"].map((scenario) => outcomesOf(peer, scenario)),
    ]),
);

const bars = (isDurable) =>
  measured(isDurable).map((peer) => ({
    label: peers[peer].label,
    value: at100(peer).cpuUs,
    isOurs: peers[peer].adapter === "nonoka",
  }));
const groups = [
  { title: "No persistence", bars: bars(false) },
  { title: "On SQLite", bars: bars(true) },
];
writeFileSync(
  join(here, "../../docs/images/cpu-per-turn.svg"),
  barChart("CPU per turn in µs, at 100 turns. The scale is logarithmic.", groups),
);
