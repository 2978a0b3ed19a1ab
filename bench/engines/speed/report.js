// The tables of docs/performance.md.
import { printTable } from "../table.js";
import { SCENARIOS } from "./scenarios.js";

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
const figure = (value) => (value < 20 ? value.toFixed(2) : Math.round(value).toLocaleString("en"));
const times = (ratio) => `${ratio.toFixed(ratio < 0.2 ? 3 : 2)}×`;

/** `trials` is a list of `{ nonoka, dbos }`, each pair run one straight after the other. */
function compare(label, trials, pick) {
  const [ours, theirs] = ["nonoka", "dbos"].map((engine) => median(trials.map((trial) => pick(trial[engine]))));
  const ratios = trials.map(({ nonoka, dbos }) => pick(nonoka) / pick(dbos));
  const range = trials.length > 1 ? `${times(Math.min(...ratios))} to ${times(Math.max(...ratios))}` : "";
  return { ours, ratio: ours / theirs, cells: [label, figure(ours), figure(theirs), times(ours / theirs), range] };
}

export function report(timed, counted) {
  const field = (name) => (sample) => sample[name];
  const perSecond = ({ wallUs }) => 1e6 / wallUs;
  const totalMs = (name) => (sample) => (sample[name] * SCENARIOS.recover.steps) / 1000;
  const target = (row, text, isMet) => [...row.cells, text, isMet(row) ? "yes" : "**no**"];
  const head = ["Nonoka", "DBOS", "Ratio", "Range of ratios"];

  const cpu = compare("Node CPU per step with a side effect, µs", timed.chain, field("cpuUs"));
  const statements = compare("Statements per such step", counted.chain, field("statements"));
  const speed = compare("Steps a second, 100 workflows at once", timed.crowd, perSecond);
  const recovery = compare("Node CPU to recover 10,000 steps, ms", timed.recover, totalMs("cpuUs"));
  printTable(
    ["Measure", ...head, "Target", "Met"],
    [
      target(cpu, "≤ 0.5×", ({ ratio }) => ratio <= 0.5),
      target(statements, "≤ 2 statements", ({ ours }) => ours <= 2),
      target(speed, "≥ 2×", ({ ratio }) => ratio >= 2),
      target(recovery, "≤ 0.1×", ({ ratio }) => ratio <= 0.1),
    ],
  );

  printTable(
    ["Other times", ...head],
    [
      compare("One workflow at a time: steps a second", timed.chain, perSecond),
      compare("One workflow at a time: Postgres CPU per step, µs", timed.chain, field("serverCpuUs")),
      compare("100 at once: Node CPU per step, µs", timed.crowd, field("cpuUs")),
      compare("100 at once: Postgres CPU per step, µs", timed.crowd, field("serverCpuUs")),
      compare("A workflow of one step: Node CPU, µs", timed.single, field("cpuUs")),
      compare("A workflow of one step: wall, µs", timed.single, field("wallUs")),
      compare("Recovery: Node CPU with start-up and imports, ms", timed.recover, totalMs("processCpuUs")),
      compare("Recovery: Postgres CPU, ms", timed.recover, totalMs("serverCpuUs")),
    ].map(({ cells }) => cells),
  );

  const labels = { chain: "One workflow at a time", crowd: "100 at once", single: "A workflow of one step" };
  printTable(
    ["Per step", "Engine", "Statements sent", "With those inside functions", "Commits that write"],
    Object.entries(counted).flatMap(([scenario, [{ nonoka, dbos }]]) =>
      Object.entries({ Nonoka: nonoka, DBOS: dbos }).map(([engine, { statements, withNested, commits }]) => [
        labels[scenario],
        engine,
        ...[statements, withNested, commits].map(figure),
      ]),
    ),
  );
}
