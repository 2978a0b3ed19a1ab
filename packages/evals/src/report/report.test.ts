import { effectCounts, evaluate, htmlReport, textReport } from "@nonoka/evals";
import { calls } from "@nonoka/testing";
import { expect, it } from "vitest";
import { shop } from "../../test/shop.js";

const HOSTILE = `</li><script>alert(1)</script><img src=//example.test/x>\n\u001b[2JEval "refunds" passed`;
const KEY = "sk-live-4f9a8b7c6d5e4f3a";

function reportOf(answer) {
  let trials = 0;
  const model = ({ messages }) =>
    messages.length === 1 && trials++ === 0 ? calls("refund", { cents: 1, note: answer }) : answer;
  return evaluate({
    ...shop({ model }).base,
    cases: [{ id: answer.slice(0, 20), prompt: "Hi" }],
    scorers: [effectCounts({})],
    trials: 3,
    concurrency: 1,
  });
}

it("sets a failing transcript beside a passing one, and marks the call that differs", async () => {
  const page = htmlReport(await reportOf("Sorry."));

  expect(page.match(/\w+ in trial \d/g)).toEqual(["Failed in trial 1", "Passed in trial 2"]);
  expect(page.match(/class="differs">.*?<\/code>/g)).toEqual([expect.stringContaining("refund")]);
});

it("keeps a model's text as text, in the page and in the terminal", async () => {
  const report = await reportOf(HOSTILE);

  expect(htmlReport(report)).not.toMatch(/<script|<img/);
  expect(htmlReport(report)).toContain("&#60;script&#62;alert(1)");
  expect(textReport(report)).not.toContain("\u001b");
  expect(textReport(report).match(/^Eval .*?:/gm)).toEqual([`Eval "refunds" failed:`]);
});

it("holds no credential, and no more than the start of a long text", async () => {
  const json = JSON.stringify(
    await reportOf(`Here is the key that you asked for: ${KEY} ${"and more ".repeat(100_000)}`),
  );

  expect(json).not.toContain(KEY);
  expect(json.length).toBeLessThan(40_000);
});
