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

/**
 * Holds the providers and the store, and runs agents. Sessions live in the store, so any Runner can go on with any run.
 *
 * @example
 * ```ts
 * import { sqliteStore } from "@nonoka/store-sqlite";
 *
 * const runner = new Runner({ providers: [openai()], checkpoint: sqliteStore({ path: "sessions.db" }) });
 * ```
 */
export class Runner {
  /** Where to register hooks later. */
  readonly hooks: Pick<HookRegistry, "add" | "on" | "get">;
  readonly memory: MemoryBackend | undefined;
  readonly #env: Environment;
  readonly #options: RunnerOptions;
  #closing: Promise<void> | undefined;

  constructor(options: RunnerOptions) {
    this.#env = createEnvironment(options);
    this.hooks = this.#env.hooks;
    this.memory = this.#env.memory;
    this.#options = Object.freeze({ ...options });
  }

  /**
   * What it was made with, from which to make another that is like it.
   *
   * @example
   * ```ts
   * const quiet = new Runner({ ...runner.options, onPending: undefined });
   * ```
   */
  get options(): Readonly<RunnerOptions> {
    return this.#options;
  }

  /**
   * Asks the model and runs the tools that it calls, until it answers, pauses or is stopped.
   *
   * @example
   * ```ts
   * const result = await runner.runReact(agent, "Where is order 7?", { sessionId: "chat-1" });
   * if (result.status === "completed") console.log(result.data);
   * ```
   */
  runReact<Deps, Data>(
    agent: Agent<Deps, Data>,
    prompt: Content,
    ...options: WithDeps<StartOptions, Deps>
  ): Promise<ReactResult<Data>>;
  async runReact(agent: Agent, prompt: Content, options: StartOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, this.#start(agent, promptRequest("react", prompt, options.metadata), options));
  }

  /**
   * As `runReact`, with the run's events as they happen. Leaving the loop early cancels the run.
   *
   * @example
   * ```ts
   * const stream = runner.runReactStream(agent, "Where is order 7?");
   * for await (const event of stream) if (event.type === "text_delta") process.stdout.write(event.text);
   * const { status } = await stream.result;
   * ```
   */
  runReactStream<Deps, Data>(
    agent: Agent<Deps, Data>,
    prompt: Content,
    ...options: WithDeps<StartOptions, Deps>
  ): RunStream<ReactResult<Data>>;
  runReactStream(agent: Agent, prompt: Content, options: StartOptions = {}): RunStream<RunResult<unknown>> {
    return streamRun(this.#env, this.#start(agent, promptRequest("react", prompt, options.metadata), options));
  }

  /**
   * As `runReact`, with each answer judged by the agent's `reflection` and refined until it passes.
   *
   * @example
   * ```ts
   * const result = await runner.runReflective(agent, "Write a slogan.");
   * if (result.status === "completed") console.log(result.iterations, result.data);
   * ```
   */
  runReflective<Deps, Data>(
    agent: Agent<Deps, Data>,
    prompt: Content,
    ...options: WithDeps<StartOptions, Deps>
  ): Promise<ReflectiveResult<Data>>;
  async runReflective(agent: Agent, prompt: Content, options: StartOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, this.#start(agent, reflectiveRequest(agent, prompt, options.metadata), options));
  }

  /**
   * As `runReflective`, with the run's events as they happen.
   *
   * @example
   * ```ts
   * for await (const { type } of runner.runReflectiveStream(agent, "Write a slogan.")) console.log(type);
   * ```
   */
  runReflectiveStream<Deps, Data>(
    agent: Agent<Deps, Data>,
    prompt: Content,
    ...options: WithDeps<StartOptions, Deps>
  ): RunStream<ReflectiveResult<Data>>;
  runReflectiveStream(agent: Agent, prompt: Content, options: StartOptions = {}): RunStream<RunResult<unknown>> {
    return streamRun(this.#env, this.#start(agent, reflectiveRequest(agent, prompt, options.metadata), options));
  }

  /**
   * Runs a plan's steps with the agent's tools, each as soon as those that it depends on have ended.
   *
   * @example
   * ```ts
   * await runner.runPlan(agent, plan("Greet").step("mail", sendEmail, { text: "Hello." }).build());
   * ```
   */
  runPlan<Deps, Results>(
    agent: Agent<Deps>,
    plan: Plan<Results>,
    ...options: WithDeps<StartOptions, Deps>
  ): Promise<PlanResult<Results>>;
  async runPlan(agent: Agent, plan: Plan, options: StartOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, this.#start(agent, planRequest(agent, plan, options.metadata), options));
  }

  /**
   * As `runPlan`, with the run's events as they happen.
   *
   * @example
   * ```ts
   * const greet = plan("Greet").step("mail", sendEmail, { text: "Hello." }).build();
   * for await (const { type } of runner.runPlanStream(agent, greet)) console.log(type);
   * ```
   */
  runPlanStream<Deps, Results>(
    agent: Agent<Deps>,
    plan: Plan<Results>,
    ...options: WithDeps<StartOptions, Deps>
  ): RunStream<PlanResult<Results>>;
  runPlanStream(agent: Agent, plan: Plan, options: StartOptions = {}): RunStream<RunResult<unknown>> {
    return streamRun(this.#env, this.#start(agent, planRequest(agent, plan, options.metadata), options));
  }

  /**
   * Runs a workflow until it ends or has to wait. Starting it again with the same `sessionId` and input gives the same
   * run.
   *
   * @example
   * ```ts
   * const { status } = await runner.runWorkflow(chase, { invoiceId: "7" }, { sessionId: "invoice-7" });
   * ```
   */
  runWorkflow<Input, Result, Deps>(
    workflow: Workflow<Input, Result, Deps>,
    ...rest: WithInput<NoInfer<Input>, Deps>
  ): Promise<WorkflowResult<Result>>;
  async runWorkflow(workflow: Agent, input?: unknown, options: StartOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, this.#start(workflow, workflowRequest(workflow, input, options.metadata), options));
  }

  /**
   * As `runWorkflow`, with the run's events as they happen.
   *
   * @example
   * ```ts
   * for await (const { type } of runner.runWorkflowStream(chase, { invoiceId: "7" })) console.log(type);
   * ```
   */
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
   *
   * @example
   * ```ts
   * await runner.send(agent, sessionId, "Make that order 8.", { requestId: "message-2" });
   * ```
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

  /**
   * The messages that have been sent to a session, and that no process has yet put in its journal: the first megabyte
   * of them.
   *
   * @example
   * ```ts
   * const unread = (await runner.unreadMessages(sessionId)).map(textOf);
   * ```
   */
  async unreadMessages(sessionId: string, options: Ownership = {}): Promise<UserMessage[]> {
    assertOptions("unreadMessages", options);
    return unreadMessages(this.#env, sessionId, options);
  }

  /**
   * Sends an event to a session, from any process. It is kept until a `w.waitFor` takes it, even if the session is yet
   * to come.
   *
   * @example
   * ```ts
   * await runner.signal("invoice-7", paid, { cents: 6400 }, { id: "evt_1" }); // A second "evt_1" is ignored.
   * ```
   */
  async signal<Sent>(
    sessionId: string,
    event: WorkflowEvent<Sent, unknown>,
    data: NoInfer<Sent>,
    options: SignalOptions = {},
  ): Promise<SignalResult> {
    assertOptions("signal", options, ["id"]);
    return signal(this.#env, sessionId, event, data, options);
  }

  /**
   * Goes on with a workflow's run that is paused, interrupted, failed or due. For any other run, it returns the result.
   *
   * @example
   * ```ts
   * const { status } = await runner.resume(chase, "invoice-7");
   * ```
   */
  resume<Deps, Result>(
    workflow: Workflow<unknown, Result, Deps>,
    sessionId: string,
    ...options: WithDeps<ResumeOptions, Deps>
  ): Promise<WorkflowResult<Result>>;
  /**
   * Goes on with an agent's run that is paused, interrupted, failed or due, whether it began with a prompt or a plan.
   * `decisions` answer its pending calls. For any other run, it returns the result.
   *
   * @example
   * ```ts
   * await runner.resume(agent, sessionId, { decisions: { [pendingId]: { type: "approve" } }, decidedBy: "Mo" });
   * ```
   */
  resume<Deps, Data>(
    agent: Agent<Deps, Data>,
    sessionId: string,
    ...options: WithDeps<ResumeOptions, Deps>
  ): Promise<RunResult<Data>>;
  async resume(agent: Agent, sessionId: string, options: ResumeOptions = {}): Promise<RunResult<unknown>> {
    return enter(this.#env, resumeEntry(this.#env, agent, sessionId, options));
  }

  /**
   * As `resume`, with the run's events as they happen.
   *
   * @example
   * ```ts
   * for await (const { type } of runner.resumeStream(chase, "invoice-7")) console.log(type);
   * ```
   */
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

  /**
   * Resumes with a host's results, by pending id. Each is a plain value or a `receipt()`.
   *
   * @example
   * ```ts
   * await runner.resumeExternalTools(agent, sessionId, { [pendingId]: receipt({ result: "12 passed", exitCode: 0 }) });
   * ```
   */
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

  /**
   * Replays an unfinished run against this code, with no effect and no change, and throws if `resume` could not go on.
   *
   * @example
   * ```ts
   * await runner.checkResume(chase, "invoice-7").catch((error) => console.log(error.code)); // Such as "code_changed".
   * ```
   */
  async checkResume(agent: Agent<never>, sessionId: string, options: CheckResumeOptions = {}): Promise<void> {
    assertOptions("checkResume", options, ["deps"]);
    return checkResume(this.#env, agent as Agent, sessionId, options);
  }

  /**
   * Cancels a session's run, whichever process has it. A run that is already over is left as it is.
   *
   * @example
   * ```ts
   * const status = await runner.cancel(sessionId); // "cancelling" while a process has yet to stop it.
   * ```
   */
  async cancel(sessionId: string, options: Ownership = {}): Promise<CancelStatus> {
    assertOptions("cancel", options);
    assertOpen(this.#env);
    return cancelSession(this.#env, sessionId, options);
  }

  /**
   * Copies a session up to a point where no call is open, and returns the copy's id.
   *
   * @example
   * ```ts
   * const copy = await runner.fork(sessionId);
   * await runner.runReact(agent, "What if I keep the teapot?", { sessionId: copy });
   * ```
   */
  async fork(sessionId: string, options: ForkOptions = {}): Promise<string> {
    assertOptions("fork", options, ["at", "sessionId"]);
    return forkSession(this.#env, sessionId, options);
  }

  /**
   * Follows a session's journal, whichever process writes it. Leaving early only stops watching.
   *
   * @example
   * ```ts
   * for await (const { type } of runner.watch(sessionId)) console.log(type);
   * ```
   */
  watch(sessionId: string, options: WatchOptions = {}): AsyncGenerator<RunEvent> {
    assertOptions("watch", options, ["after", "until", "signal"]);
    return watchSession(this.#env, sessionId, options);
  }

  /**
   * Reads a session's conversation, pending calls, answer and usage. It gives undefined if there is no such session.
   *
   * @example
   * ```ts
   * const session = await runner.getSession(sessionId, { owner: "ann" });
   * console.log(session?.status, session?.pending);
   * ```
   */
  async getSession(sessionId: string, options: ViewOptions = {}): Promise<SessionView | undefined> {
    assertOptions("getSession", options, ["messages", "decisionsFrom"]);
    return viewSession(this.#env, sessionId, options);
  }

  /**
   * What `listSessions` shows of one session, without reading its journal.
   *
   * @example
   * ```ts
   * const status = (await runner.describeSession(sessionId))?.status;
   * ```
   */
  async describeSession(sessionId: string, options: Ownership = {}): Promise<SessionInfo | undefined> {
    assertOptions("describeSession", options);
    const row = await findRow(this.#env, sessionId, options);
    return row && infoOf(this.#env, row);
  }

  /**
   * The session's trace, with credentials redacted. That of a very long session comes in pages: see `Trace.next`.
   *
   * @example
   * ```ts
   * console.log(JSON.stringify(await runner.getTrace(sessionId), null, 2));
   * ```
   */
  async getTrace(sessionId: string, options: Ownership & { from?: number | undefined } = {}): Promise<Trace> {
    assertOptions("getTrace", options, ["from"]);
    const row = await requireRow(this.#env, sessionId, options);
    return visit(this.#env, row, (reads) => readTrace(reads, row.id, { from: options.from }));
  }

  /**
   * The bytes of an image or a file that a record or a message has as `stored: { id }`.
   *
   * @example
   * ```ts
   * const download = async (mediaId: string) => new Response(await runner.readMedia(sessionId, mediaId));
   * ```
   */
  async readMedia(sessionId: string, mediaId: string, options: Ownership = {}): Promise<ReadableStream<Uint8Array>> {
    assertOptions("readMedia", options);
    return readMedia(this.#env, sessionId, mediaId, options);
  }

  /**
   * Gives a page of sessions, newest first. It reads the index alone, so it is as quick for long sessions as for short
   * ones.
   *
   * @example
   * ```ts
   * const { sessions, cursor } = await runner.listSessions({ status: "paused", limit: 20 });
   * ```
   */
  async listSessions(options: ListOptions = {}): Promise<SessionPage> {
    assertOptions("listSessions", options, ["status", "agent", "limit", "cursor"]);
    return listSessions(this.#env, options);
  }

  /**
   * Deletes a session, and gives false if there was none. It throws `session_busy` while a process holds the session.
   *
   * @example
   * ```ts
   * await runner.deleteSession(sessionId);
   * ```
   */
  async deleteSession(sessionId: string, options: DeleteOptions = {}): Promise<boolean> {
    assertOptions("deleteSession", options, ["ifLength"]);
    return deleteSession(this.#env, sessionId, options);
  }

  /**
   * Erases an owner's sessions, forks and memories, and their jobs in `queue`. Runs under way are cancelled first.
   *
   * @example
   * ```ts
   * const { sessions, memories } = await runner.eraseOwner("ann", { tenant: "acme" });
   * ```
   */
  async eraseOwner(owner: string, options: EraseOptions = {}): Promise<Erased> {
    assertKnownOptions("eraseOwner", options, ["tenant", "queue", "memoryScopes"]);
    assertOptions("eraseOwner", { ...options, owner }, ["queue", "memoryScopes"]);
    return eraseOwner(this.#env, owner, options);
  }

  /**
   * Goes on with sessions that are interrupted or due, and keeps schedules, until it or the Runner is closed.
   *
   * @example
   * ```ts
   * const worker = runner.work({ agents: [agent], workflows: [chase] });
   * process.once("SIGTERM", () => worker.close().then(() => runner.close()));
   * ```
   */
  work<Deps>(options: WorkOptions<Deps>): Worker;
  work(options: WorkOptions): Worker {
    return new Worker(this.#env, options);
  }

  /**
   * Closes the store and the memory. Runs under way first get `drainMs` (30,000) to reach their next commit, then
   * reject with `runner_closed` and are left for any process to resume.
   *
   * @example
   * ```ts
   * process.once("SIGTERM", () => runner.close({ drainMs: 10_000 }));
   * ```
   */
  close(options: { drainMs?: number } = {}): Promise<void> {
    assertKnownOptions("close", options, ["drainMs"]);
    this.#closing ??= drain(this.#env, options.drainMs ?? 30_000);
    return this.#closing;
  }

  #start(agent: Agent, task: RunRequest, options: StartOptions): Entry {
    return startEntry(this.#env, agent, sessionIdFor(agent.name, options), task, options);
  }
}
