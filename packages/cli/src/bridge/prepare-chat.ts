import { type Decision, type NonokaError, receipt } from "@nonoka/core";
import { isWorkflow } from "@nonoka/core/internal";
import { ownershipOf, type RunResult, type RunStream } from "@nonoka/runtime";
import type { Project } from "../invocation/project.js";
import { startPrompt } from "../runs/start-prompt.js";
import { isHostCall, withHostTools } from "./host-tools.js";
import { type Chat, invalidMessage } from "./messages.js";

/** Checks a chat, and returns what starts it: a new run for a prompt, or else a resume with the answers it brings. */
export async function prepareChat(
  project: Project,
  chat: Chat,
  signal: AbortSignal,
): Promise<() => RunStream<RunResult<unknown>>> {
  const { prompt, requestId, supersede, decidedBy = "bridge" } = chat;
  const whose = ownershipOf(chat);
  const sessionId = await project.storedId(chat.sessionId, whose);
  const decisions = decisionsOf(chat);
  const runner = await project.runner();
  const run = { deps: await project.deps(), signal, ...whose };
  if (prompt !== undefined) {
    if (decisions.size > 0) throw invalidMessage("a chat has a prompt or answers to pending calls, never both");
    const agent = withHostTools(await project.agent(await project.agentName(chat.agent, sessionId)), chat.tools);
    const earlier = sessionId === undefined || chat.tools ? undefined : await project.findSession(sessionId, whose);
    if (earlier?.metadata?.hostTools) throw toolsMissing();
    const metadata = chat.tools?.length ? { hostTools: true } : undefined;
    return () => startPrompt(runner, agent, prompt, { ...run, sessionId, requestId, supersede, metadata });
  }

  if (sessionId === undefined) throw invalidMessage("a chat needs a prompt, or the sessionId to go on with");
  if (supersede) throw invalidMessage("supersede needs a prompt");
  const session = await project.session(sessionId, whose);
  const agent = withHostTools(
    await (chat.agent === undefined ? project.runnableOf(session) : project.agent(chat.agent)),
    chat.tools,
  );
  // A workflow's body brings tools that it does not list.
  const waitsForHost = !isWorkflow(agent) && session.pending.some((call) => isHostCall(agent, call));
  if (!chat.tools && (session.metadata?.hostTools || waitsForHost)) throw toolsMissing();
  return () => runner.resumeStream(agent, sessionId, { ...run, decisions: Object.fromEntries(decisions), decidedBy });
}

/** Otherwise the model would go on with the host's tools, and the approvals that they demand, silently gone. */
function toolsMissing(): NonokaError {
  return invalidMessage(`the host's tools are not stored, so send "tools" with every chat, or [] to go on with none`);
}

/** Receipts have a field of their own, so that no result is taken for one because of its keys. */
function decisionsOf({ results = {}, receipts = {}, decisions = {} }: Chat): Map<string, Decision> {
  const all = new Map<string, Decision>(Object.entries(decisions));
  const answers = [
    ...Object.entries(results),
    ...Object.entries(receipts).map(([id, fields]) => [id, receipt(fields)] as const),
  ];
  for (const [id, result] of answers) {
    if (all.has(id)) throw invalidMessage(`"${id}" is answered twice`);
    all.set(id, { type: "result", result });
  }
  return all;
}
