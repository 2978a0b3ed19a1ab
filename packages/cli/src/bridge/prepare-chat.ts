import { type Agent, type Decision, externalTool, receipt } from "@nonoka/core";
import { toolsOf } from "@nonoka/core/internal";
import { ownershipOf, type RunResult, type RunStream } from "@nonoka/runtime";
import type { Project } from "../invocation/project.js";
import { startPrompt } from "../runs/start-prompt.js";
import { type Chat, invalidMessage } from "./messages.js";

/** Checks a chat, and returns what starts it: a new run for a prompt, or else a resume with the answers it brings. */
export async function prepareChat(
  project: Project,
  chat: Chat,
  signal: AbortSignal,
): Promise<() => RunStream<RunResult<unknown>>> {
  const { prompt, sessionId, requestId, supersede, decidedBy = "bridge" } = chat;
  const decisions = decisionsOf(chat);
  const runner = await project.runner();
  const run = { deps: await project.deps(), signal, ...ownershipOf(chat) };
  if (prompt !== undefined) {
    if (decisions.size > 0) throw invalidMessage("a chat has a prompt or answers to pending calls, never both");
    const agent = withHostTools(await project.agent(await project.agentName(chat.agent, sessionId)), chat);
    return () => startPrompt(runner, agent, prompt, { ...run, sessionId, requestId, supersede });
  }

  if (sessionId === undefined) throw invalidMessage("a chat needs a prompt, or the sessionId to go on with");
  if (supersede) throw invalidMessage("supersede needs a prompt");
  const session = await project.session(sessionId);
  const agent = withHostTools(await project.agent(chat.agent ?? session.agent), chat);
  // Otherwise the result would be taken, and the model would go on with its tools silently gone.
  const own = toolsOf(agent);
  if (!chat.tools && session.pending.some(({ tool, path }) => path.length === 0 && !own.has(tool)))
    throw invalidMessage(`the host's tools are not stored, so send "tools" with every chat`);
  return () => runner.resumeStream(agent, sessionId, { ...run, decisions: Object.fromEntries(decisions), decidedBy });
}

/** Where the config declares the same external tool, its declaration stands. Either side may demand approval. */
function withHostTools(agent: Agent, { tools = [] }: Chat): Agent {
  const own = toolsOf(agent);
  const added = tools.filter(({ name }) => !own.get(name)?.external).map((declared) => externalTool(declared));
  const guarded = tools.filter(({ name, needsApproval }) => needsApproval && own.has(name));
  const approval = [...agent.approval, ...guarded.map(({ name }) => ({ tool: name }))];
  return { ...agent, tools: [...agent.tools, ...added], approval };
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
