import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, NonokaError } from "@nonoka/core";
import type { SessionInfo } from "@nonoka/runtime";
import type { Api } from "../options.js";

/** So that a restart does not send every interrupted session to the model at once. */
const MAX_AT_ONCE = 50;
/** Another process got there first, or this one is stopping. */
const HARMLESS = ["session_busy", "session_not_found", "lease_lost", "runner_closed"];

/** Resumes the interrupted sessions of this server's agents, until it closes. Never rejects. */
export async function keepRecovering(api: Api, everyMs: number): Promise<void> {
  const underWay = new Map<string, Promise<void>>();
  const report = (message: string, error: unknown, sessionId?: string): void => {
    if (!(error instanceof NonokaError && HARMLESS.includes(error.code))) api.report(message, error, sessionId);
  };
  while (!api.closing.aborted) {
    try {
      for await (const [agent, session] of interruptedSessions(api)) {
        while (underWay.size >= MAX_AT_ONCE) await Promise.race(underWay.values());
        if (api.closing.aborted) return;
        const { id } = session;
        if (underWay.has(id)) continue;
        const done = recover(api, agent, session)
          .catch((error) => report("An interrupted session could not be resumed.", error, id))
          .finally(() => underWay.delete(id));
        underWay.set(id, done);
      }
    } catch (error) {
      report("Interrupted sessions could not be listed.", error);
    }
    await sleep(everyMs, undefined, { signal: api.closing, ref: false }).catch(() => {});
  }
}

async function* interruptedSessions({ runner, agents }: Api): AsyncGenerator<[Agent, SessionInfo]> {
  for (const agent of agents.values()) {
    let cursor: string | undefined;
    do {
      const page = await runner.listSessions({ status: "interrupted", agent: agent.name, cursor });
      for (const session of page.sessions) yield [agent, session];
      cursor = page.cursor;
    } while (cursor !== undefined);
  }
}

async function recover(api: Api, agent: Agent, { id: sessionId, owner }: SessionInfo): Promise<void> {
  const deps = await api.deps?.({ sessionId, agent: agent.name, owner });
  await api.runner.resume(agent, sessionId, { deps, owner, onlyIfInterrupted: true });
}
