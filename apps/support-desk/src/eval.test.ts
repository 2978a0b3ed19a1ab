import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadConfig } from "@nonoka/config";
import { loadEval } from "@nonoka/config/evals";
import { assertPassed, evaluate } from "@nonoka/evals";
import { expect, it, onTestFinished } from "vitest";
import { openOrders } from "./orders.js";

const desk = fileURLToPath(new URL("..", import.meta.url));

function copyOfDesk() {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-desk-eval-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const name of ["nonoka.yaml", "evals", "src"]) cpSync(join(desk, name), join(folder, name), { recursive: true });
  symlinkSync(join(desk, "node_modules"), join(folder, "node_modules"));
  const bin = join(desk, "node_modules/@nonoka/cli/bin.js");
  return {
    folder,
    nonoka: (...args) => spawnSync(process.execPath, [bin, ...args], { cwd: folder, env: {}, encoding: "utf8" }),
    ledger() {
      const orders = openOrders({ path: join(folder, ".nonoka/orders.db") });
      onTestFinished(() => orders.close());
      return orders.ledger();
    },
  };
}

it("passes its eval, and pays nobody", () => {
  const { nonoka, ledger } = copyOfDesk();

  const { status, stdout } = nonoka("eval");

  expect(stdout).toContain(`Eval "refunds" passed: 16 of 16 trials passed, in 4 cases.`);
  expect(status).toBe(0);
  expect(ledger()).toEqual([]);
});

it("fails it, saying why, once its scripted model refunds twice", () => {
  const { folder, nonoka, ledger } = copyOfDesk();
  expect(nonoka("eval", "--out", "baseline").status).toBe(0);
  const script = join(folder, "src/script.ts");
  const again = `if ("cents" in result && messages.filter(({ name }) => name === "refund").length < 2)
    return calls("refund", { orderId: result.orderId, cents: result.cents });\n`;
  writeFileSync(script, readFileSync(script, "utf8").replace(`if ("cents" in result)`, `${again}$&`));

  const { status, stdout } = nonoka("eval", "--baseline", "baseline");

  expect(status).toBe(1);
  expect(stdout).toContain(`✗ large-refund: 0 of 4 trials passed
  trials 1, 2, 3, 4 · calls: Not expected: refund {"orderId":7,"cents":6400}.
  trials 1, 2, 3, 4 · effects: refund happened twice, and should happen once.
    │ user   The teapot in order 7 arrived broken. Please refund it.`);
  expect(stdout).toContain("pass^1 went from 1.000 to 0.500, and it is worse (p < 0.001)");
  expect(readFileSync(join(folder, ".nonoka/evals/refunds.html"), "utf8")).toContain("Passed in the baseline");
  expect(ledger()).toEqual([]);
});

it("pays each refund once for real, while its process keeps dying", async () => {
  const { folder } = copyOfDesk();
  const config = await loadConfig(join(folder, "nonoka.yaml"), { env: {} });
  onTestFinished(() => config.close());
  const { deps: _, ...loaded } = await loadEval(config, join(folder, "evals/refunds.eval.yaml"));

  const report = await evaluate({
    ...loaded,
    runner: await config.runner.build(),
    live: ["refund"],
    crashes: true,
    depsFor({ sessionId }) {
      const orders = openOrders({ path: join(folder, `${sessionId}.db`) });
      onTestFinished(() => orders.close());
      return orders;
    },
    stateOf: (orders) => orders.ledger().length,
    scorers: [
      ({ state, calls }) => ({
        name: "ledger",
        score: state === calls.filter(({ effect }) => effect === "done").length,
      }),
    ],
  });

  assertPassed(report);
  expect(report.cases[0].trials.filter(({ crashes }) => crashes > 0).length).toBeGreaterThan(0);
});
