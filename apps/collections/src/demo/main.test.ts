import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, it } from "vitest";

const DEMO = fileURLToPath(new URL("../../dist/demo/main.js", import.meta.url));
const STORY = [
  "Model: scripted",
  "Monday",
  "evt_1 for invoice 1: duplicate, ignored",
  "Tuesday",
  "invoice-5    email sent",
  "killed with SIGKILL",
  "evt_2 for invoice 5: accepted",
  "recover() finds that the email went out",
  "invoice-5    ends: paid",
  "Wednesday",
  "the careless release would break 3 runs",
  "starts, with the patched release",
  "Thursday",
  "the manager is told",
  "invoice-2    ends: referred",
  "Friday",
  "invoice-6    sms sent",
  "invoice-4    hold released",
  "Saturday",
  "invoice-3    ends: approval expired",
  "Sunday",
  "mornings@2031-03-30T06:00:00.000Z",
  "Every row is as expected.",
];

it("tells the week in order, and finds its databases right", { timeout: 180_000 }, async () => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [DEMO], { env: { TZ: "Pacific/Auckland" } });

  let rest = stdout;
  for (const line of STORY) {
    expect(rest).toContain(line);
    rest = rest.slice(rest.indexOf(line));
  }
  expect(stderr).toBe("");
});
