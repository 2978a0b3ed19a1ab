// The tools of an imaginary shop's on-call agent. They touch nothing.
import { setTimeout as sleep } from "node:timers/promises";
import { OutcomeUnknownError, tool } from "@nonoka/core";
import { z } from "zod";

export const readMetrics = tool({
  name: "read_metrics",
  description: "Read a service's error rate and release.",
  parameters: z.object({ service: z.string() }),
  execution: { readOnly: true },
  run: ({ service }) => sleep(350, { service, release: "v412", errorRate: service === "checkout" ? 0.18 : 0.001 }),
});

export const searchLogs = tool({
  name: "search_logs",
  description: "Read a page of the logs.",
  parameters: z.object({ page: z.int() }),
  execution: { readOnly: true },
  run: ({ page }) =>
    sleep(
      300,
      Array.from(
        { length: 60 },
        (_, line) => `checkout v412 request ${page * 60 + line}: TypeError: coupon is undefined at price.js:88`,
      ).join("\n"),
    ),
});

export const rollBack = tool({
  name: "roll_back",
  description: "Put an earlier release of a service live.",
  parameters: z.object({ service: z.string(), to: z.string() }),
  needsApproval: true,
  execution: { idempotent: true },
  async run({ service, to }, { progress }) {
    progress("draining the old release");
    return sleep(900, `${service} runs ${to}`);
  },
});

export const pageTeam = tool({
  name: "page_team",
  description: "Wake a team's engineer.",
  parameters: z.object({ team: z.string(), message: z.string() }),
  run() {
    throw new OutcomeUnknownError("The pager service took the request, and never answered.");
  },
});
