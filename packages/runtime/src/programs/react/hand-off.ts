import { batchOf } from "@nonoka/core/internal";
import { Stop } from "../../control/stop.js";
import { type AgentScope, agentScope } from "../../extensions/scope.js";
import { handoffIn } from "../../handoffs/handoff-tool.js";
import { warn } from "../../observe/emit.js";

/** Between two turns, makes the handoff that the last reply asked for. The other calls of that reply were the old agent's. */
export function handOff(scope: AgentScope): Promise<void> | undefined {
  const { journal, thread, entry, agent } = scope;
  const { run, active } = thread;
  if (active !== undefined && active !== agent.name) {
    warn(
      scope,
      `The conversation was with "${active}", which "${entry.name}" can no longer hand off to. It goes back.`,
    );
    return switchTo(scope, entry.name);
  }
  if (!agent.handoffs) return undefined;
  const batch = run.batch.length > 0 ? batchOf(journal.session, run) : run.earlierBatches[0];
  const asked = handoffIn(scope, batch ?? []);
  const { count = 0, seq = -1 } = run.handoffs ?? {};
  if (!asked || asked.call.seq < seq) return undefined;
  if (count < entry.maxHandoffs) return switchTo(scope, asked.to);
  throw Stop.fail(
    "max_handoffs",
    `The run has made its ${count} handoffs (maxHandoffs), and "${agent.name}" asks for another, to "${asked.to}". ` +
      "Make the agents' descriptions say who does what, or raise it and resume the session.",
  );
}

/** The scope is changed in place, since whatever ends the run must see the agent that has it then. */
async function switchTo(scope: AgentScope, to: string): Promise<void> {
  const { journal, thread, path, control } = scope;
  journal.stage({ type: "handed_off", path, from: thread.active ?? thread.agent, to });
  Object.assign(scope, agentScope(scope, true));
  await journal.commit();
  scope.systemPrompt = await control.until(scope.prompted);
}
