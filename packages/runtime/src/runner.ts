import type {
  Agent,
  Content,
  MemoryBackend,
  Plan,
  RunEvent,
  Trace,
  UserMessage,
  Workflow,
  WorkflowEvent,
} from "@nonoka/core";
import { assertKnownOptions } from "./control/options.js";
import type { HookRegistry } from "./observe/hook-registry.js";
import { readTrace } from "./observe/read-trace.js";
import type { RunRequest } from "./programs/contract/program.js";
import { planRequest } from "./programs/plan/parse-plan.js";
import { promptRequest, reflectiveRequest } from "./programs/react/prompt-request.js";
import { workflowRequest } from "./programs/workflow/input.js";
import { assertOptions, findRow, type Ownership, requireRow } from "./sessions/access.js";
import { type CancelStatus, cancelSession } from "./sessions/cancel.js";
import { type CheckResumeOptions, checkResume } from "./sessions/check-resume.js";
import { type DeleteOptions, deleteSession } from "./sessions/delete.js";
import { drain } from "./sessions/drain.js";
import { enter } from "./sessions/enter.js";
import type { Entry } from "./sessions/entry.js";
import { assertOpen, createEnvironment, type Environment, type RunnerOptions } from "./sessions/environment.js";
import { type Erased, type EraseOptions, eraseOwner } from "./sessions/erase.js";
import { type ForkOptions, forkSession } from "./sessions/fork.js";
import { infoOf, type ListOptions, listSessions, type SessionInfo, type SessionPage } from "./sessions/list.js";
import { readMedia } from "./sessions/read-media.js";
import type { PlanResult, ReactResult, ReflectiveResult, RunResult, WorkflowResult } from "./sessions/result.js";
import { type ResumeOptions, resumeEntry } from "./sessions/resume.js";
import { type SendOptions, type SendResult, send, unreadMessages } from "./sessions/send.js";
import { type SignalOptions, type SignalResult, signal } from "./sessions/signal.js";
import { type StartOptions, sessionIdFor, startEntry } from "./sessions/start.js";
import { type RunStream, streamRun } from "./sessions/stream.js";
import { type SessionView, type ViewOptions, viewSession } from "./sessions/view.js";
import { visit } from "./sessions/visit.js";
import { type WatchOptions, watchSession } from "./sessions/watch.js";
import type { WorkOptions } from "./workers/options.js";
import { Worker } from "./workers/worker.js";

/** The last argument, in which `deps` is required exactly when the agent needs some. */
type WithDeps<Options, Deps> = unknown extends Deps
  ? [options?: Options]
  : [options: Options & { deps: NoInfer<Deps> }];

/** A workflow's input may be left out if it needs neither that nor `deps`. */
type WithInput<Input, Deps> = [undefined, unknown] extends [Input, Deps]
  ? [input?: Input, options?: StartOptions]
  : [input: Input, ...options: WithDeps<StartOptions, Deps>];

/** Holds the providers and the store, and runs agents. Sessions live in the store, so any Runner can go on with any run. */
export class Runner {
  /** Where to register hooks later. */
  readonly hooks: Pick<HookRegistry, "add" | "on" | "get">;
  readonly memory: MemoryBackend | undefined;
  readonly #env: Environment;
  #closing: Promise<void> | undefined;

  constructor(options: RunnerOptions) {
    this.#env = createEnvironment(options);
    this.hooks = this.#env.hooks;
    this.memory = this.#env.memory;
  }

  /** Asks the model and runs the tools that it calls, until it answers, pauses or is stopped. */
  runReact<Deps, Data>(
    agent: Agent<Deps, Data>,
    prompt: Content,
    ...options: WithDeps<StartOptions, Deps>
  ): Promise<ReactResult<Data>>;
  async runReact(agent: Agent, prompt: Content, options: StartOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, this.#start(agent, promptRequest("react", prompt, options.metadata), options));
  }

  runReactStream<Deps, Data>(
    agent: Agent<Deps, Data>,
    prompt: Content,
    ...options: WithDeps<StartOptions, Deps>
  ): RunStream<ReactResult<Data>>;
  runReactStream(agent: Agent, prompt: Content, options: StartOptions = {}): RunStream<RunResult<unknown>> {
    return streamRun(this.#env, this.#start(agent, promptRequest("react", prompt, options.metadata), options));
  }

  /** As `runReact`, with each answer judged by the agent's `reflection` and refined until it passes. */
  runReflective<Deps, Data>(
    agent: Agent<Deps, Data>,
    prompt: Content,
    ...options: WithDeps<StartOptions, Deps>
  ): Promise<ReflectiveResult<Data>>;
  async runReflective(agent: Agent, prompt: Content, options: StartOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, this.#start(agent, reflectiveRequest(agent, prompt, options.metadata), options));
  }

  runReflectiveStream<Deps, Data>(
    agent: Agent<Deps, Data>,
    prompt: Content,
    ...options: WithDeps<StartOptions, Deps>
  ): RunStream<ReflectiveResult<Data>>;
  runReflectiveStream(agent: Agent, prompt: Content, options: StartOptions = {}): RunStream<RunResult<unknown>> {
    return streamRun(this.#env, this.#start(agent, reflectiveRequest(agent, prompt, options.metadata), options));
  }

  /** Runs a plan's steps with the agent's tools, each as soon as those that it depends on have ended. */
  runPlan<Deps, Results>(
    agent: Agent<Deps>,
    plan: Plan<Results>,
    ...options: WithDeps<StartOptions, Deps>
  ): Promise<PlanResult<Results>>;
  async runPlan(agent: Agent, plan: Plan, options: StartOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, this.#start(agent, planRequest(agent, plan, options.metadata), options));
  }

  runPlanStream<Deps, Results>(
    agent: Agent<Deps>,
    plan: Plan<Results>,
    ...options: WithDeps<StartOptions, Deps>
  ): RunStream<PlanResult<Results>>;
  runPlanStream(agent: Agent, plan: Plan, options: StartOptions = {}): RunStream<RunResult<unknown>> {
    return streamRun(this.#env, this.#start(agent, planRequest(agent, plan, options.metadata), options));
  }

  /** Runs a workflow until it ends or has to wait. With the `sessionId` and the input of an earlier start, it is that run. */
  runWorkflow<Input, Result, Deps>(
    workflow: Workflow<Input, Result, Deps>,
    ...rest: WithInput<NoInfer<Input>, Deps>
  ): Promise<WorkflowResult<Result>>;
  async runWorkflow(workflow: Agent, input?: unknown, options: StartOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, this.#start(workflow, workflowRequest(workflow, input, options.metadata), options));
  }

  runWorkflowStream<Input, Result, Deps>(
    workflow: Workflow<Input, Result, Deps>,
    ...rest: WithInput<NoInfer<Input>, Deps>
  ): RunStream<WorkflowResult<Result>>;
  runWorkflowStream(workflow: Agent, input?: unknown, options: StartOptions = {}): RunStream<RunResult<unknown>> {
    return streamRun(this.#env, this.#start(workflow, workflowRequest(workflow, input, options.metadata), options));
  }

  /**
   * Sends the user's message to a session, from any process and at any time, and resolves once it is stored. A run that
   * is under way sees it at its next turn. If there is none, or it ends first, this Runner starts the next with it.
   */
  send<Deps, Data>(
    agent: Agent<Deps, Data>,
    sessionId: string,
    content: Content,
    ...options: WithDeps<SendOptions, Deps>
  ): Promise<SendResult<Data>>;
  async send(
    agent: Agent,
    sessionId: string,
    content: Content,
    options: SendOptions = {},
  ): Promise<SendResult<unknown>> {
    return send(this.#env, agent, sessionId, content, options);
  }

  /** The messages that have been sent to a session, and that no process has yet put in its journal: the first megabyte of them. */
  async unreadMessages(sessionId: string, options: Ownership = {}): Promise<UserMessage[]> {
    assertOptions("unreadMessages", options);
    return unreadMessages(this.#env, sessionId, options);
  }

  /** Sends an event to a session, from any process. It is kept until a `w.waitFor` takes it, even if the session is yet to come. */
  async signal<Sent>(
    sessionId: string,
    event: WorkflowEvent<Sent, unknown>,
    data: NoInfer<Sent>,
    options: SignalOptions = {},
  ): Promise<SignalResult> {
    assertOptions("signal", options, ["id"]);
    return signal(this.#env, sessionId, event, data, options);
  }

  /** Goes on with a run that is paused, interrupted, failed or due, in its own paradigm. For any other, returns its result. */
  resume<Deps, Result>(
    workflow: Workflow<unknown, Result, Deps>,
    sessionId: string,
    ...options: WithDeps<ResumeOptions, Deps>
  ): Promise<WorkflowResult<Result>>;
  resume<Deps, Data>(
    agent: Agent<Deps, Data>,
    sessionId: string,
    ...options: WithDeps<ResumeOptions, Deps>
  ): Promise<RunResult<Data>>;
  async resume(agent: Agent, sessionId: string, options: ResumeOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, resumeEntry(this.#env, agent, sessionId, options));
  }

  resumeStream<Deps, Result>(
    workflow: Workflow<unknown, Result, Deps>,
    sessionId: string,
    ...options: WithDeps<ResumeOptions, Deps>
  ): RunStream<WorkflowResult<Result>>;
  resumeStream<Deps, Data>(
    agent: Agent<Deps, Data>,
    sessionId: string,
    ...options: WithDeps<ResumeOptions, Deps>
  ): RunStream<RunResult<Data>>;
  resumeStream(agent: Agent, sessionId: string, options: ResumeOptions = {}): RunStream<RunResult<unknown>> {
    return streamRun(this.#env, resumeEntry(this.#env, agent, sessionId, options));
  }

  /** Resumes with a host's results, by pending id. Each is a plain value or a `receipt()`. */
  resumeExternalTools<Deps, Data>(
    agent: Agent<Deps, Data>,
    sessionId: string,
    results: Readonly<Record<string, unknown>>,
    ...options: WithDeps<Omit<ResumeOptions, "decisions">, Deps>
  ): Promise<RunResult<Data>>;
  resumeExternalTools(
    agent: Agent,
    sessionId: string,
    results: Readonly<Record<string, unknown>>,
    options: ResumeOptions = {},
  ): Promise<RunResult<unknown>> {
    const decisions = Object.fromEntries(
      Object.entries(results).map(([id, result]) => [id, { type: "result", result } as const]),
    );
    return this.resume(agent, sessionId, { ...options, decisions });
  }

  /** Replays an unfinished run against this code, with no effect and no change, and throws if `resume` could not go on. */
  async checkResume(agent: Agent<never>, sessionId: string, options: CheckResumeOptions = {}): Promise<void> {
    assertOptions("checkResume", options, ["deps"]);
    return checkResume(this.#env, agent as Agent, sessionId, options);
  }

  /** Works from any process. A session whose run is already over is left as it is. */
  async cancel(sessionId: string, options: Ownership = {}): Promise<CancelStatus> {
    assertOptions("cancel", options);
    assertOpen(this.#env);
    return cancelSession(this.#env, sessionId, options);
  }

  /** Copies a session up to a point where no call is open, and returns the copy's id. */
  async fork(sessionId: string, options: ForkOptions = {}): Promise<string> {
    assertOptions("fork", options, ["at", "sessionId"]);
    return forkSession(this.#env, sessionId, options);
  }

  /** Follows a session's journal, whichever process writes it. Leaving early only stops watching. */
  watch(sessionId: string, options: WatchOptions = {}): AsyncGenerator<RunEvent> {
    assertOptions("watch", options, ["after", "until", "signal"]);
    return watchSession(this.#env, sessionId, options);
  }

  async getSession(sessionId: string, options: ViewOptions = {}): Promise<SessionView | undefined> {
    assertOptions("getSession", options, ["messages"]);
    return viewSession(this.#env, sessionId, options);
  }

  /** What `listSessions` shows of one session, without reading its journal. */
  async describeSession(sessionId: string, options: Ownership = {}): Promise<SessionInfo | undefined> {
    assertOptions("describeSession", options);
    const row = await findRow(this.#env, sessionId, options);
    return row && infoOf(this.#env, row);
  }

  /** The session's trace, with credentials redacted. That of a very long session comes in pages: see `Trace.next`. */
  async getTrace(sessionId: string, options: Ownership & { from?: number | undefined } = {}): Promise<Trace> {
    assertOptions("getTrace", options, ["from"]);
    const row = await requireRow(this.#env, sessionId, options);
    return visit(this.#env, row, (reads) => readTrace(reads, row.id, { from: options.from }));
  }

  /** The bytes of an image or a file that a record or a message has as `stored: { id }`. */
  async readMedia(sessionId: string, mediaId: string, options: Ownership = {}): Promise<ReadableStream<Uint8Array>> {
    assertOptions("readMedia", options);
    return readMedia(this.#env, sessionId, mediaId, options);
  }

  /** Reads the index alone, so it is as quick for long sessions as for short ones. */
  async listSessions(options: ListOptions = {}): Promise<SessionPage> {
    assertOptions("listSessions", options, ["status", "agent", "limit", "cursor"]);
    return listSessions(this.#env, options);
  }

  /** False if there was nothing to delete. Throws `session_busy` while a process holds the session. */
  async deleteSession(sessionId: string, options: DeleteOptions = {}): Promise<boolean> {
    assertOptions("deleteSession", options, ["ifLength"]);
    return deleteSession(this.#env, sessionId, options);
  }

  /** Erases an owner's sessions, forks and memories, and their jobs in `queue`. Runs under way are cancelled first. */
  async eraseOwner(owner: string, options: EraseOptions = {}): Promise<Erased> {
    assertKnownOptions("eraseOwner", options, ["tenant", "queue", "memoryScopes"]);
    assertOptions("eraseOwner", { ...options, owner }, ["queue", "memoryScopes"]);
    return eraseOwner(this.#env, owner, options);
  }

  /** Goes on with sessions that are interrupted or due, and keeps schedules, until it or the Runner is closed. */
  work<Deps>(options: WorkOptions<Deps>): Worker;
  work(options: WorkOptions): Worker {
    return new Worker(this.#env, options);
  }

  /**
   * Closes the store and the memory. Runs under way first get `drainMs` (30,000) to reach their next commit, then
   * reject with `runner_closed` and are left for any process to resume.
   */
  close({ drainMs = 30_000 }: { drainMs?: number } = {}): Promise<void> {
    this.#closing ??= drain(this.#env, drainMs);
    return this.#closing;
  }

  #start(agent: Agent, task: RunRequest, options: StartOptions): Entry {
    return startEntry(this.#env, agent, sessionIdFor(agent.name, options), task, options);
  }
}
