import { randomUUID } from "node:crypto";
import { type Agent, type Decision, NonokaError, type PendingCall } from "@nonoka/core";
import { type Ownership, ownershipOf, type Runner } from "@nonoka/runtime";
import { askDecision } from "../chat/ask-decision.js";
import { LineInput } from "../chat/line-input.js";
import { type Invocation, reportError } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { decider, hasExpired } from "../runs/decisions.js";
import { type Followed, followRun, type StartRun } from "../runs/follow-run.js";
import { reportResult } from "../runs/report-result.js";
import { startPrompt } from "../runs/start-prompt.js";

interface Chat {
  cli: Invocation;
  input: LineInput;
  runner: Runner;
  agent: Agent;
  sessionId: string;
  whose: Ownership;
  decidedBy: string;
}

export async function chat(
  cli: Invocation,
  options: { agent?: string; session?: string; owner?: string; tenant?: string; by?: string },
): Promise<number> {
  const { terminal, project, signals } = cli;
  const whose = ownershipOf(options);
  const chosen = await project.storedId(options.session, whose);
  const agent = await project.agent(await project.agentName(options.agent, chosen));
  const runner = await project.runner();
  const sessionId = chosen ?? randomUUID();
  terminal.note(`${agent.name} · ${agent.models.join(", ")} · Ctrl-C stops a reply, and Ctrl-D leaves`, "dim");

  const input = new LineInput(cli);
  const exitCode = await converse({
    cli,
    input,
    runner,
    agent,
    sessionId,
    whose,
    decidedBy: decider(options.by),
  }).finally(() => input.close());
  if (signals.draining) return EXIT.terminated;
  if (await project.findSession(sessionId, whose))
    terminal.command(project.commandLine("chat", undefined, [`--session=${sessionId}`]), "come back to this chat");
  return exitCode;
}

async function converse(chat: Chat): Promise<number> {
  const { cli, input, runner, agent, sessionId, whose } = chat;
  const earlier = await cli.project.findSession(sessionId, whose);
  const isUnfinished =
    earlier?.status === "running" || earlier?.status === "waiting" || Boolean(earlier?.pending.length);
  const left = isUnfinished ? await takeTurn(chat, resumeWith(chat, {})) : undefined;
  if (left !== undefined) return left;

  while (!cli.signals.draining) {
    const prompt = (await input.ask("> "))?.trim();
    if (prompt === undefined || /^\/(exit|quit)$/i.test(prompt)) break;
    if (prompt === "") continue;
    try {
      await (await cli.project.config()).reload();
      const exitCode = await takeTurn(chat, (live) =>
        startPrompt(runner, agent, prompt, { ...live, ...whose, sessionId }),
      );
      if (exitCode !== undefined) return exitCode;
    } catch (error) {
      reportError(cli, error);
    }
  }
  return EXIT.completed;
}

/** Takes a run through its pauses to its end. Gives an exit code if it is left unfinished, and so takes no prompt. */
async function takeTurn(chat: Chat, start: StartRun): Promise<number | undefined> {
  let followed = await followRun(chat.cli, start);
  while (followed.result.status === "paused") {
    const [call] = followed.result.pending;
    const next = call && (await decide(chat, call));
    if (!next) break;
    followed = next;
  }
  const exitCode = reportResult(chat.cli, followed);
  return exitCode === EXIT.paused || exitCode === EXIT.waiting ? exitCode : undefined;
}

/** Each answer is committed as it is given, so that none is lost if the person then leaves. */
async function decide(chat: Chat, call: PendingCall): Promise<Followed | undefined> {
  const { cli, input } = chat;
  while (!cli.signals.draining) {
    const decision = await askDecision(cli.terminal, input, call);
    if (!decision) break;
    if (hasExpired(call)) {
      cli.terminal.warn("That call expired before it was answered.");
      return followRun(cli, resumeWith(chat, {}), [call]);
    }
    try {
      return await followRun(cli, resumeWith(chat, { [call.id]: decision }), [call]);
    } catch (error) {
      if (!(error instanceof NonokaError && ["invalid_decision", "invalid_receipt"].includes(error.code))) throw error;
      reportError(cli, error);
    }
  }
  return undefined;
}

function resumeWith(
  { runner, agent, sessionId, whose, decidedBy }: Chat,
  decisions: Record<string, Decision>,
): StartRun {
  return (live) => runner.resumeStream(agent, sessionId, { ...live, ...whose, decisions, decidedBy });
}
