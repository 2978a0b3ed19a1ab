import { type Agent, NonokaError, type RunStatus, redact } from "@nonoka/core";
import { hasEnded, messageOf } from "@nonoka/core/internal";
import { isScheduleSession, type Runner, type SessionInfo } from "@nonoka/runtime";
import type { Project } from "../invocation/project.js";
import { allSessions } from "./pages.js";

/** Enough to hide a remote store's latency, and few enough journals to hold. */
const AT_ONCE = 8;
/** The store itself has failed, which says nothing about a session. */
const OUTAGES = ["store_unavailable", "store_not_durable", "runner_closed"];

export interface Breakage {
  sessionId: string;
  agent: string;
  status: RunStatus;
  code: string;
  message: string;
}

/** Tries each unfinished session against today's code. Gives undefined for each that could go on. */
export async function* checkSessions(project: Project): AsyncGenerator<Breakage | undefined> {
  const runner = await project.runner();
  const agents = new Map<string, Agent | undefined>();
  let batch: Promise<Breakage | undefined>[] = [];
  // One pass over all, since a pass for each status would miss a session whose status changed meanwhile.
  for await (const session of allSessions(runner, {})) {
    if ((hasEnded(session.status) && !session.damaged) || isScheduleSession(session)) continue;
    if (!agents.has(session.agent))
      agents.set(session.agent, await project.findRunnable(session.agent, { offline: true }));
    const checking = check(runner, session, agents.get(session.agent), await project.deps());
    checking.catch(() => {}); // It is awaited with its batch.
    if (batch.push(checking) < AT_ONCE) continue;
    yield* await Promise.all(batch);
    batch = [];
  }
  yield* await Promise.all(batch);
}

async function check(
  runner: Runner,
  session: SessionInfo,
  agent: Agent | undefined,
  deps: unknown,
): Promise<Breakage | undefined> {
  const { id: sessionId, agent: name, status } = session;
  const broken = (code: string, message: string): Breakage => ({
    sessionId,
    agent: name,
    status,
    code,
    message: redact(message),
  });
  if (!agent)
    return broken(
      "agent_not_found",
      `The config has no agent or workflow "${name}". Restore it, or cancel the session.`,
    );
  try {
    await runner.checkResume(agent, sessionId, { deps });
    return undefined;
  } catch (error) {
    const code = error instanceof NonokaError ? error.code : "unexpected";
    if (OUTAGES.includes(code)) throw error;
    // It has been deleted since it was listed.
    return code === "session_not_found" ? undefined : broken(code, messageOf(error));
  }
}
