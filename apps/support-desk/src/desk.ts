// One process of the demo: `node desk.js ask|approve|resume SESSION`.
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { loadConfig } from "@nonoka/config";
import { NonokaError, type RunEvent } from "@nonoka/core";
import type { RunResult } from "@nonoka/runtime";
import { COMPLAINT, CONFIG_PATH } from "./index.js";

const [step, sessionId = ""] = process.argv.slice(2);
const config = await loadConfig(CONFIG_PATH);

try {
  const result = await takeStep();
  if (result.status === "completed") say("agent", String(result.data));
  else if (result.status === "paused")
    say("paused", `waiting for ${result.pending.map(({ kind }) => kind).join(", ")}`);
  else if ("termination" in result) say(result.status, result.termination.message);
  process.exitCode = { completed: 0, paused: 3, waiting: 3, failed: 1, cancelled: 1 }[result.status];
} catch (error) {
  if (!(error instanceof NonokaError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
} finally {
  await config.close();
}

async function takeStep(): Promise<RunResult<unknown>> {
  const agent = await config.agents.support?.build();
  if (!agent) throw new NonokaError("invalid_config", `${config.path} has no agent named "support".`);
  const runner = await config.runner.build({ hooks: { onEvent: narrate } });
  const deps = await config.deps();

  if (step === "ask") {
    say("customer", COMPLAINT);
    return runner.runReact(agent, COMPLAINT, { deps, sessionId });
  }
  if (step === "approve") {
    // The worst moment to die: the money has gone, and the result is not yet in the journal.
    runner.hooks.on("onEvent", ({ type }) => type === "tool_progress" && process.kill(process.pid, "SIGKILL"));
    const { pending = [] } = (await runner.getSession(sessionId)) ?? {};
    const decisions = Object.fromEntries(pending.map(({ id }) => [id, { type: "approve" } as const]));
    return runner.resume(agent, sessionId, { deps, decisions });
  }
  return whenFree(() => runner.resume(agent, sessionId, { deps }));
}

/** SQLite sees at once that a process is dead. On Redis it may be on another machine, so its lease has to expire. */
async function whenFree<T>(resume: () => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await resume();
    } catch (error) {
      if (!(error instanceof NonokaError && error.code === "session_busy")) throw error;
      if (tries === 0) say("waiting", "for the dead process's lease to expire");
      await sleep(250);
    }
  }
}

function narrate(event: RunEvent): void {
  if (event.type === "model_replied") {
    for (const part of event.message.content)
      if (part.type === "tool_call") say("model", `${part.name} ${part.arguments}`);
  }
  if (event.type === "tool_decided") say("manager", `${event.decision}s the ${event.tool}`);
  if (event.type === "tool_progress") say(event.tool, event.message);
  if (event.type === "tool_finished") say("result", event.output.text);
}

function say(who: string, text: string): void {
  console.log(`   ${who.padEnd(9)} ${stripVTControlCharacters(text).replace(/\p{Cc}+/gu, " ")}`);
}
