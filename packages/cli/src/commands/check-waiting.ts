import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { type Breakage, checkSessions } from "../sessions/check-sessions.js";
import { count } from "../terminal/figures.js";
import { oneLine } from "../terminal/plain-text.js";

/** One bad deploy can break a million sessions, and all in the same way. */
const LISTED_PER_AGENT = 20;

/** Lists the unfinished sessions that today's code could not go on with, each as soon as it is found. */
export async function checkWaiting({ terminal, project, json }: Invocation): Promise<number> {
  // Now, so that a mistake in them is found even if no session is unfinished, and before any output.
  await (await project.config()).workflows();
  await (await project.runner()).listSessions({ limit: 1 });
  const brokenByAgent = new Map<string, number>();
  let checked = 0;

  async function* breakages(): AsyncGenerator<Breakage> {
    for await (const breakage of checkSessions(project)) {
      if (++checked % 10_000 === 0) terminal.note(`${count(checked, "session")} checked…`, "dim");
      if (!breakage) continue;
      brokenByAgent.set(breakage.agent, (brokenByAgent.get(breakage.agent) ?? 0) + 1);
      yield breakage;
    }
  }

  if (json) await terminal.jsonWithList({}, "broken", breakages(), () => ({ checked, ok: brokenByAgent.size === 0 }));
  else {
    for await (const { sessionId, agent, status, code, message } of breakages()) {
      if ((brokenByAgent.get(agent) ?? 0) > LISTED_PER_AGENT) continue;
      terminal.printRow(`✗ ${sessionId} (${oneLine(agent, 200)}, ${status}) ${code}: ${oneLine(message, 1000)}`, "red");
    }
    for (const [agent, total] of brokenByAgent) {
      if (total <= LISTED_PER_AGENT) continue;
      terminal.printRow(
        `… and ${count(total - LISTED_PER_AGENT, "more session")} of ${oneLine(agent, 200)}, which --json lists`,
      );
    }
    const broken = [...brokenByAgent.values()].reduce((sum, total) => sum + total, 0);
    const all = count(checked, "unfinished session");
    if (broken > 0) terminal.print(`This code would break ${broken.toLocaleString("en-US")} of ${all}.`, "red");
    else
      terminal.print(
        checked > 0 ? `✓ This code can go on with ${all}.` : "✓ The store has no unfinished sessions.",
        "green",
      );
  }
  return brokenByAgent.size > 0 ? EXIT.failed : EXIT.completed;
}
