import { type Agent, NonokaError, Plan, type RunEvent } from "@nonoka/core";
import type { Runner } from "@nonoka/runtime";
import type { Job } from "bullmq";
import { decisionsOf, type JobData, type ResumeJob, type SessionJob, type StartJob } from "./jobs.js";
import { ownershipOfJob } from "./ownership.js";
import type { RunQueue } from "./queue.js";
import type { WorkerOptions } from "./worker.js";

/** Makes the job's request of the Runner, and returns once the run has ended or paused. */
export async function perform(worker: WorkerOptions, job: Job<JobData>, data: SessionJob): Promise<void> {
  const { runner } = worker;
  const whose = ownershipOfJob(data);
  const session = await runner.describeSession(data.sessionId, whose);
  // The job may have the id that a client chose, which is not the stored one.
  const sessionId = session?.id ?? data.sessionId;
  const { owner, tenant } = session ?? data;
  if (data.type === "wake" && session && session.status !== "running") return;
  const agent = agentNamed(worker, data.agent);
  const deps = await worker.deps?.({ sessionId, agent: agent.name, owner, tenant: tenant ?? undefined });

  if (data.type === "wake") {
    await runner.resume(agent, sessionId, { deps, ...whose, onlyIfInterrupted: true });
    return;
  }
  try {
    for await (const _ of request(runner, agent, { ...data, sessionId }, deps)) {
      if (job.data.type === "wake") continue;
      // The journal has the request now. Made again, it could restart a deleted session or retry a failed run.
      // It must not throw, since leaving this loop would cancel the run.
      await job.updateData({ type: "wake", agent: agent.name, sessionId, owner, tenant }).catch(() => {});
    }
  } catch (error) {
    // A prompt may wait for an earlier run to be taken over, but not for a person.
    const isBehind = error instanceof NonokaError && error.code === "session_unfinished";
    if (isBehind && session?.status === "running") throw new NonokaError("session_interrupted", error.message);
    throw error;
  }
}

function request(runner: Runner, agent: Agent, data: StartJob | ResumeJob, deps: unknown): AsyncIterable<RunEvent> {
  const { sessionId } = data;
  const whose = ownershipOfJob(data);
  if (data.type === "resume")
    return runner.resumeStream(agent, sessionId, {
      deps,
      ...whose,
      decisions: decisionsOf(data),
      decidedBy: data.decidedBy,
    });
  const { requestId, supersede, metadata } = data;
  const options = { deps, ...whose, sessionId, requestId, supersede, metadata };
  if ("plan" in data) return runner.runPlanStream(agent, Plan.fromJSON(data.plan), options);
  if (data.reflective) return runner.runReflectiveStream(agent, data.prompt, options);
  return runner.runReactStream(agent, data.prompt, options);
}

/** Finds the runs whose worker is gone, including those that no job stands for any more. */
export async function sweep({ runner, agents }: WorkerOptions, queue: RunQueue): Promise<void> {
  for (const { name } of agents) {
    let cursor: string | undefined;
    do {
      const page = await runner.listSessions({ status: "interrupted", agent: name, cursor, limit: 200 });
      await Promise.all(page.sessions.map((session) => queue.wake(session)));
      cursor = page.cursor;
    } while (cursor !== undefined);
  }
}

function agentNamed({ agents }: WorkerOptions, name: string): Agent {
  const agent = agents.find((each) => each.name === name);
  if (agent) return agent;
  const names = agents.map((each) => each.name).join(", ") || "none";
  throw new NonokaError("agent_not_found", `This worker has no agent "${name}". It has: ${names}.`);
}
