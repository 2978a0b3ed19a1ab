import type { Agent, Decision, PendingCall, RunEvent } from "@nonoka/core";
import type { Ownership, Runner, RunResult, RunStream, SessionInfo } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { type Followed, followRun, type StartRun } from "../runs/follow-run.js";
import { startPrompt } from "../runs/start-prompt.js";
import { isBusy, resumeWhenFree } from "./catch-up.js";
import type { LineInput } from "./line-input.js";
import { Outbox } from "./outbox.js";

export interface Chat {
  cli: Invocation;
  input: LineInput;
  runner: Runner;
  agent: Agent;
  sessionId: string;
  whose: Ownership;
  decidedBy: string;
}

const RESTS: readonly RunEvent["type"][] = ["run_ended", "run_paused", "run_waiting"];

/** A chat's side of its session: it starts and shows the runs, and knows how much of the journal has been shown. */
export class Conversation {
  readonly outbox: Outbox;
  readonly #chat: Chat;
  /** How many of the journal's records have been shown. */
  #shown: number;
  /** The run that was last followed has been seen to end, pause or wait. */
  #hasRested = false;
  /** The session's inbox may hold messages, which only a resume moves into the journal. */
  #mayHaveMail: boolean;
  /** A resume has failed without reading the kept messages, and another would too. */
  #isStuck = false;

  /** `length` is that of the journal when the chat begins. */
  constructor(chat: Chat, length: number) {
    const { cli, input, runner, agent, sessionId, whose } = chat;
    this.#chat = chat;
    this.#shown = length;
    this.#mayHaveMail = length > 0;
    // Only stored: a run in the background could not be shown or stopped.
    const options = { ...whose, suspend: AbortSignal.abort() };
    this.outbox = new Outbox(cli.terminal, input, async (text) => runner.send(agent, sessionId, text, options));
  }

  /** Starts a run, or answers the question that one is paused on. Undefined if the text was left for another's run. */
  async say(text: string): Promise<Followed | undefined> {
    const { input, runner, agent, sessionId, whose } = this.#chat;
    this.#isStuck = false;
    try {
      return await this.#follow((live) => startPrompt(runner, agent, text, { ...live, ...whose, sessionId }));
    } catch (error) {
      if (!input.isTerminal || !isBusy(error)) throw error;
      this.outbox.send(text);
      return undefined;
    }
  }

  resume(decisions: Record<string, Decision>, pending: readonly PendingCall[]): Promise<Followed> {
    const { runner, agent, sessionId, whose, decidedBy } = this.#chat;
    const options = { ...whose, decisions, decidedBy };
    return this.#follow((live) => runner.resumeStream(agent, sessionId, { ...live, ...options }), pending);
  }

  /**
   * Shows what other processes have added to the session, and starts a run if messages are waiting for one.
   * Returns undefined if no run has ended, paused or begun to wait.
   */
  async catchUp(): Promise<Followed | undefined> {
    for (let hasTried = false; ; ) {
      const hasMail = (await this.outbox.close()) || this.#mayHaveMail;
      this.#mayHaveMail = false;
      const before = await this.#describe();
      const isOwed: boolean = !hasTried && this.#owesRun(before);
      if (!before || !(hasMail || isOwed || before.length > this.#shown)) return undefined;
      const followed = await this.#follow((live) => this.#goOn(live));
      if (isOwed && before.status === "failed" && followed.result.status === "failed")
        this.#isStuck = ((await this.#describe())?.keptMessages ?? 0) >= (before.keptMessages ?? 0);
      if (this.#hasRested) return followed;
      hasTried ||= isOwed;
    }
  }

  #goOn(live: Parameters<StartRun>[0]): RunStream<RunResult<unknown>> {
    const { runner, agent, sessionId, whose } = this.#chat;
    const missed = (): AsyncIterable<RunEvent> =>
      runner.watch(sessionId, { ...whose, after: this.#shown - 1, until: "now" });
    const resume = async (): Promise<RunStream<RunResult<unknown>>> => {
      // A plain resume would try a failed run again, which nobody has asked for.
      const onlyIfInterrupted = !this.#owesRun(await this.#describe());
      return runner.resumeStream(agent, sessionId, { ...live, ...whose, onlyIfInterrupted });
    };
    return resumeWhenFree(sessionId, { missed, resume }, live.signal);
  }

  #follow(start: StartRun, pending: readonly PendingCall[] = []): Promise<Followed> {
    this.#hasRested = false;
    const onEvent = (event: RunEvent): void => {
      if (!("seq" in event)) return;
      // Not before the prompt has been recorded, which a line would otherwise overtake.
      this.outbox.open();
      this.#shown = event.seq + 1;
      this.#hasRested ||= !event.path?.length && RESTS.includes(event.type);
    };
    return followRun(this.#chat.cli, start, { pending, onEvent });
  }

  #owesRun(session: SessionInfo | undefined): boolean {
    return !this.#isStuck && Boolean(session?.keptMessages) && (session?.wakeAt ?? Infinity) <= Date.now();
  }

  #describe(): Promise<SessionInfo | undefined> {
    return this.#chat.runner.describeSession(this.#chat.sessionId, this.#chat.whose);
  }
}
