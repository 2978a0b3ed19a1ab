import type { Config } from "@nonoka/config";
import type { Agent, ModelRequest } from "@nonoka/core";
import { says, scriptedModel } from "@nonoka/testing";

const HOUR = 3_600_000;
const DAYS = 21;
/** On these days before today, no worker runs. */
const OUTAGE = [4, 5];

/** Three weeks of runs and scheduled times, for the Cost and Schedules screens. The runs are real, and only the clock is set back. */
export async function seedHistory(config: Config, agents: Record<"support" | "onCall", Agent>): Promise<void> {
  const start = Date.now();
  let now = start - DAYS * 24 * HOUR;
  const runner = await config.runner.build({ clock: { now: () => now }, providers: [scriptedModel(answer)] });
  const schedules = await config.schedules();

  for (let ago = DAYS; ago >= 0; ago--) {
    now = start - ago * 24 * HOUR - 60_000;
    const isWeekend = [0, 6].includes(new Date(now).getDay());
    for (let order = 0; ago > 0 && order < (isWeekend ? 1 : 2 + (ago % 3)); order++)
      await runner.runReact(agents.support, `Where is order ${1000 - 10 * ago + order}?`, { owner: OWNERS[order] });
    if (ago % 4 === 1) await runner.runReact(agents.onCall, "Summarise last night's alerts.");
    if (OUTAGE.includes(ago)) continue;
    const worker = runner.work({ schedules, everyMs: false });
    await worker.idle();
    await worker.close();
  }
}

const OWNERS = ["mia", "omar", "lena", "theo"];

/** Stands in for the models at once, with made-up token counts. */
function answer({ model, messages }: ModelRequest): ReturnType<typeof says> {
  const size = 1 + (Number(/\d+/.exec(JSON.stringify(messages))?.[0] ?? 2) % 5);
  const reply = says(model === "support" ? "It is on its way." : "Two alerts, and both cleared by themselves.");
  return { ...reply, usage: { inputTokens: 9000 * size, outputTokens: 400 * size } };
}
