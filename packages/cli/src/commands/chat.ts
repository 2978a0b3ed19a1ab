import { randomUUID } from "node:crypto";
import { teamOf } from "@nonoka/core/internal";
import { ownershipOf, type SessionView } from "@nonoka/runtime";
import { type Chat, Conversation } from "../chat/conversation.js";
import { LineInput } from "../chat/line-input.js";
import { isGoodbye } from "../chat/outbox.js";
import { isAsking, settle } from "../chat/settle.js";
import { type Invocation, reportError } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { decider } from "../runs/decisions.js";
import { reportResult } from "../runs/report-result.js";
import { describeKept } from "../runs/show-kept.js";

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
  const earlier = await project.findSession(sessionId, whose);
  const { name, models } = teamOf(agent).get(earlier?.activeAgent ?? agent.name) ?? agent;
  terminal.note(`${name} · ${models.join(", ")} · Ctrl-C stops a reply, and Ctrl-D leaves`, "dim");

  const input = new LineInput(cli);
  const chat: Chat = { cli, input, runner, agent, sessionId, whose, decidedBy: decider(options.by) };
  const conversation = new Conversation(chat, earlier?.length ?? 0);
  const exitCode = await converse(chat, conversation, earlier).finally(async () => {
    await conversation.outbox.close();
    input.close();
  });
  if (signals.draining) return EXIT.terminated;
  const session = await project.findSession(sessionId, whose);
  if (session?.keptMessages) terminal.note(describeKept(session.keptMessages), "yellow");
  if (session)
    terminal.command(project.commandLine("chat", undefined, [`--session=${sessionId}`]), "come back to this chat");
  return exitCode;
}

async function converse(chat: Chat, conversation: Conversation, earlier: SessionView | undefined): Promise<number> {
  const { cli, input } = chat;
  const { status, pending = [] } = earlier ?? {};
  const isUnfinished = status === "running" || status === "waiting" || pending.length > 0;
  let open = await settle(chat, conversation, isUnfinished ? await conversation.resume({}, pending) : undefined);

  while (!cli.signals.draining && (!open || isAsking(open))) {
    const line = (await input.ask("> "))?.trim();
    if (line === undefined || isGoodbye(line)) break;
    if (line === "") continue;
    try {
      await (await cli.project.config()).reload();
      const followed = await conversation.say(line);
      open = undefined;
      open = await settle(chat, conversation, followed);
    } catch (error) {
      reportError(cli, error);
      await conversation.outbox.close();
    }
  }
  return open ? reportResult(cli, open) : EXIT.completed;
}
