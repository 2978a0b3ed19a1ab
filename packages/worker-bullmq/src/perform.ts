import { type Agent, NonokaError, Plan } from "@nonoka/core";
import type { Job } from "bullmq";
import { decisionsOf, type JobData, type SessionJob } from "./jobs.js";
import type { RunQueue } from "./queue.js";
import type { WorkerOptions } from "./worker.js";

/** Makes the job's request of the Runner, and returns once the run has ended or paused. */
export async function perform(worker: WorkerOptions, job: Job<JobData>, data: SessionJob): Promise<void> {
  const { runner } = worker;
  const { sessionId, owner } = data;
  const session = await runner.describeSession(sessionId, { owner });
  if (data.type === "wake" && session && session.status !== "running") return;
  const agent = agentNamed(worker, data.agent);
  const deps = await worker.deps?.({ sessionId, agent: agent.name, owner: session?.owner ?? owner });

  if (data.type === "wake") await runner.resume(agent, sessionId, { deps, owner, onlyIfInterrupted: true });
  else if (data.type === "resume") {
    // A resume with no decisions has nothing to tell its repeats by, and each would retry a run that had failed again.
    const isBare = Object.keys(data.decisions).length === 0;
    if (isBare && data.seenAt === undefined) await job.updateData({ ...data, seenAt: session?.length });
    const onlyIfInterrupted = data.seenAt !== undefined && data.seenAt !== session?.length;
    const { decidedBy } = data;
    await runner.resume(agent, sessionId, { deps, owner, decisions: decisionsOf(data), decidedBy, onlyIfInterrupted });
  } else {
    const { requestId, supersede, metadata } = data;
    const options = { deps, owner, sessionId, requestId, supersede, metadata };
    try {
      if ("plan" in data) await runner.runPlan(agent, Plan.fromJSON(data.plan), options);
      else if (data.reflective) await runner.runReflective(agent, data.prompt, options);
      else await runner.runReact(agent, data.prompt, options);
    } catch (error) {
      // A prompt may wait for an earlier run to be taken over, but not for a person.
      const isBehind = error instanceof NonokaError && error.code === "session_unfinished";
      if (isBehind && session?.status === "running") throw new NonokaError("session_interrupted", error.message);
      throw error;
    }
  }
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
