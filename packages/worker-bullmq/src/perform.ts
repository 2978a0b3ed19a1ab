import { type Agent, NonokaError, Plan, type RunEvent, type Workflow } from "@nonoka/core";
import type { Runner, StartOptions } from "@nonoka/runtime";
import type { Job } from "bullmq";
import { agentOfJob } from "./catalog.js";
import { hasCode } from "./failures.js";
import { decisionsOf, type JobData, ownerOfJob, type RequestJob, type SessionJob, type WakeJob } from "./jobs.js";
import { isSameOwner, ownershipOfJob } from "./ownership.js";
import { depsInTime, untilDoneOrQuiet } from "./time-limits.js";
import type { WorkerContext } from "./worker-context.js";

/**
 * How often a wake job tries a session that another process holds, before it leaves the session to the sweep. The
 * holder is often only a repeat of the request, and lets go in a moment.
 */
const MAX_BUSY_WAKES = 5;

/** Returns once the job's run has ended, paused or begun to wait, or has stopped making commits. */
export async function perform(ctx: WorkerContext, job: Job<JobData>, data: SessionJob): Promise<void> {
  const run = data.type === "wake" ? wake(ctx, job, data) : request(ctx, job, data);
  await untilDoneOrQuiet(ctx, job, run);
}

/** Every takeover goes through the sweeper, which keeps a run that may have killed a process away from the others. */
async function wake(ctx: WorkerContext, job: Job<JobData>, data: WakeJob): Promise<void> {
  const { runner, sweeper } = ctx;
  const { sessionId, dueAtLength } = data;
  const wasDue = dueAtLength !== undefined;
  const logger = wasDue ? ctx.quietLogger : ctx.logger;
  try {
    const session = await runner.describeSession(sessionId, ownershipOfJob(data));
    if (!session) throw new NonokaError("session_not_found", "It has been deleted, or is in another store.");
    // A session that has changed since it was found gets another job if it is due again.
    if (session.interrupted || session.length === dueAtLength) await sweeper.takeUp(session);
    else if (session.status === "running") throw new NonokaError("session_busy", "Another process holds it.");
  } catch (error) {
    // Logged and not thrown: a failed job is kept for a week, and would name an owner who may have been erased.
    if (hasCode(error, "session_not_found"))
      return logger.error({ sessionId, error: error.message }, "A job's session was not found.");
    // The next poll finds a session that is still due, sooner than a delayed job would.
    if (hasCode(error, "session_busy") && (wasDue || job.attemptsStarted > MAX_BUSY_WAKES)) return;
    if (!hasCode(error, "crash_loop")) throw error;
  }
}

/** Makes the job's request of the Runner. Once the journal has the request, the job becomes a wake job. */
async function request(ctx: WorkerContext, job: Job<JobData>, data: RequestJob): Promise<void> {
  const session = await ctx.runner.describeSession(data.sessionId, ownershipOfJob(data));
  const { owner, tenant } = session ?? data;
  // So that erasing the session's owner finds a job that was queued without their name.
  if (session && !isSameOwner(ownerOfJob(data), session))
    await job.updateData({ ...data, sessionOwner: { owner, tenant } }).catch(() => {});
  if (data.type === "start" && data.after && (await ctx.queue.isUnrecorded(data.after)))
    throw new NonokaError("session_busy", "An earlier prompt for the session is still queued.");

  // The job may have the id that a client chose, which is not the stored one.
  const sessionId = session?.id ?? data.sessionId;
  const agent = agentOfJob(ctx.catalog, data);
  const deps = await depsInTime(ctx, job, { sessionId, agent: agent.name, owner, tenant: tenant ?? undefined });
  // A worker that was frozen may have lost its lock, and the job may have been erased since.
  if (!(await job.isActive())) throw new NonokaError("lease_lost", "The job is no longer this worker's.");

  // A run that is under way may be this job's own, whose worker died. An aborted `suspend` records the request and
  // runs nothing, so that the takeover goes through `wake`.
  const suspend = session?.status === "running" ? AbortSignal.abort() : undefined;
  const recorded: WakeJob = { type: "wake", agent: agent.name, sessionId, owner, tenant };
  try {
    for await (const _ of streamOf(ctx.runner, agent, { ...data, sessionId }, { deps, suspend })) {
      // The job drops its request now. Made again, that could restart a deleted session or retry a failed run.
      // This must not throw, since leaving the loop would cancel the run.
      if (job.data.type !== "wake") await job.updateData(recorded).catch(() => {});
    }
  } catch (error) {
    if (hasCode(error, "run_suspended")) return wake(ctx, job, recorded);
    // A prompt may wait for an earlier run to be taken over, but not for a person.
    if (suspend && hasCode(error, "session_unfinished")) throw new NonokaError("session_interrupted", error.message);
    throw error;
  }
}

function streamOf(
  runner: Runner,
  agent: Agent,
  data: RequestJob,
  given: Pick<StartOptions, "deps" | "suspend">,
): AsyncIterable<RunEvent> {
  const { sessionId } = data;
  const shared = { ...given, ...ownershipOfJob(data) };
  if (data.type === "resume")
    return runner.resumeStream(agent, sessionId, {
      ...shared,
      decisions: decisionsOf(data),
      decidedBy: data.decidedBy,
    });
  const { requestId, supersede, metadata } = data;
  const options = { ...shared, sessionId, requestId, supersede, metadata };
  if ("workflow" in data) return runner.runWorkflowStream(agent as Workflow, data.workflow.input, options);
  if ("plan" in data) return runner.runPlanStream(agent, Plan.fromJSON(data.plan), options);
  if (data.reflective) return runner.runReflectiveStream(agent, data.prompt, options);
  return runner.runReactStream(agent, data.prompt, options);
}
