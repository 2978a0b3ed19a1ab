import { defineAgent, externalTool, textOf, tool, workflow } from "@nonoka/core";
import { askUser } from "@nonoka/extensions";
import { memoryStore, Runner, workflowTool } from "@nonoka/runtime";
import { calls, fails, scriptedModel } from "@nonoka/testing";
import { expect, onTestFinished } from "vitest";
import { createServer, serve } from "../src/index.js";
import { chatWith, screen } from "./chat-client.js";
import { byName, clientOf, gate } from "./fixtures.js";

const CALLERS = {
  ann: { owner: "ann" },
  mute: { owner: "ann", mayDecide: false },
  sam: { name: "sam", roles: ["manager"] },
  kim: { name: "kim", roles: ["manager"] },
  root: { allOwners: true, name: "root" },
};

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** A scripted model that calls the tools which the last message names after a "/", and otherwise says what it has last read. */
function script({ messages, system }) {
  const last = messages.at(-1);
  if (last.role === "tool") return `${last.name}: ${last.isError ? "failed" : textOf(last).slice(0, 20)}`;
  if (last.source === "background") return "It has been paid.";
  const names = textOf(last).match(/(?<=\/)\w+/g);
  if (!names) return `${system} read ${textOf(last).slice(0, 40)}`;
  return names[0] === "fail"
    ? fails("down", "auth")
    : calls(...names.map((name) => [name, name === "ask_user" ? { question: "Which?" } : {}]));
}

/** A support desk behind a real server. Its customer is "ann", and "sam" and "kim" are managers. */
export async function openDesk(ai, { store = memoryStore(), ...options } = {}) {
  const effects = [];
  const held = gate();
  const effect = (name, more) => tool({ name, description: "", run: () => effects.push(name) && "done", ...more });
  const hold = tool({
    name: "hold",
    description: "",
    execution: { readOnly: true },
    run: (_, { signal }) =>
      new Promise((done) => held.opened.then(done) && signal.addEventListener("abort", done)).then(() => "held"),
  });
  const refund = effect("refund", { needsApproval: { by: "manager" } });
  const later = workflow({ name: "later", run: (w) => w.call("refund", refund, {}) });
  const billing = defineAgent({ name: "billing", model: "scripted/m", systemPrompt: "billing" });
  const agent = defineAgent({
    name: "support",
    model: "scripted/m",
    systemPrompt: "support",
    handoffs: () => [billing],
    tools: [
      hold,
      refund,
      effect("email"),
      effect("cancel", { needsApproval: { by: "owner" } }),
      externalTool({ name: "locate", description: "", by: "owner", execution: { readOnly: true } }),
      workflowTool(later, { background: true }),
      askUser(),
    ],
  });
  const model = scriptedModel(script);
  const runner = new Runner({ providers: [model], checkpoint: store });
  const listen = (port) => serve(createServer({ runner, agents: [agent], ...byName(CALLERS), ...options }), { port });
  let listener = await listen(0);
  const { url } = listener;
  onTestFinished(async () => {
    held.open();
    await listener.close();
    await runner.close();
  });
  const as = (token) => clientOf(url, token);
  return {
    runner,
    agent,
    model,
    effects,
    as,
    release: held.open,
    open: (more = {}) => chatWith(url, { ai, token: "ann", ...more }),
    /** The text of what the model was last sent. */
    seen: () => model.requests.at(-1).messages.map(textOf).filter(Boolean),
    async restart(meanwhile) {
      await listener.close();
      await meanwhile();
      listener = await listen(Number(new URL(url).port));
    },
    async decide(token, decision = { type: "approve" }) {
      const paused = async () => (await as(token).get("/sessions?status=paused")).body.sessions[0];
      await eventually(paused).toBeDefined();
      const { id } = await paused();
      return as(token).decide(id, (await as(token).get(`/sessions/${id}`)).body.pending[0].id, decision);
    },
  };
}

/** The page comes to show this, and so does the history that a reload would get. */
export async function expectScreen(chat, lines) {
  await eventually(() => [chat.status, screen(chat)]).toEqual(["ready", lines]);
  await eventually(async () => screen(await chat.history())).toEqual(lines);
}
