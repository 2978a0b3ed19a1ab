import { NonokaError, type Workflow } from "@nonoka/core";
import { callsIn, isOpen, messageOf } from "@nonoka/core/internal";
import { decodeOutput } from "../../calls/encoding.js";
import { closeCalls } from "../../calls/finish.js";
import { toCallResult } from "../../calls/results.js";
import { Stop } from "../../control/stop.js";
import type { AgentScope } from "../../extensions/scope.js";
import { askAboutDoubts } from "../../frames/abandoned-calls.js";
import { withOutputData } from "../../journal/stored-media.js";
import { warn } from "../../observe/emit.js";
import type { ProgramEnvironment } from "../contract/detached-run.js";
import type { Program } from "../contract/program.js";
import type { Body, Ending } from "./body.js";
import { stopChildren, terminationOf } from "./failure.js";
import { storedInput } from "./input.js";
import { keep, keptBody, type Replayed, replay } from "./replay.js";
import { Scheduler } from "./scheduler.js";
import { failAndUndo } from "./undo.js";

export const workflowProgram: Program = {
  usesModel: false,

  accept: async (agent, request) => ({ ...request, input: await storedInput(agent as Workflow, request.input) }),

  async catchUp(scope) {
    const replayed = await replay(scope);
    keep(replayed);
    const { isOver, asked, open, frame } = replayed.body;
    return isOver || open.size === 0 || asked.some(({ call }) => !call) || frame.unclaimed.some(isOpen);
  },

  toolOf(scope, call) {
    const work = keptBody(scope)?.open.get(call.id)?.work;
    return work?.type === "call" ? work.tool : undefined;
  },

  async run(scope) {
    let ending = await runRound(scope);
    for (; ending.type === "continued"; ending = await runRound(scope)) await continueWith(scope, ending.input);
    if (ending.type === "returned") scope.output = toCallResult("", ending.value).output;
  },

  async resultFields({ session, reads }) {
    const { status, output } = session.root.run;
    if (status !== "completed" || !output) return {};
    const [whole = output] = await withOutputData(reads, session.id, [output]);
    return { data: decodeOutput(whole) };
  },
};

/** Runs the body to its end. Throws a `Stop` if it has to wait, or fails. */
async function runRound(scope: AgentScope): Promise<Ending> {
  const replayed = await replay(scope).catch((error) => {
    throw error instanceof NonokaError && error.code === "code_changed" ? mistake(error.message) : error;
  });
  const { body, woken, failure } = replayed;
  if (failure) throw await failAndUndo(body, failure, true);

  await new Scheduler(body).run(woken.splice(0));
  const { ending, fault } = body;
  if (fault !== undefined) throw mistake(fault);
  if (!ending) throw wait(scope, replayed);
  if (ending.type === "threw") throw await failAndUndo(body, terminationOf(ending.error), false);
  await closeWhatIsLeft(body);
  return ending;
}

/** It undoes nothing, and stops the root, which can be resumed once the code is mended. */
function mistake(message: string): Stop {
  return Stop.fail("invalid_workflow", message, true);
}

/** The body's promises are simply left unresolved, so no `catch` or `finally` in it runs. */
function wait(scope: AgentScope, replayed: Replayed): Stop {
  const { body } = replayed;
  if (body.open.size === 0) return mistake(body.refuse(body.foreignAwait()).message);
  // A branch that awaits something else shows itself only when that has ended.
  body.onFault = (message) => {
    warn(scope, message);
    void (scope.env as ProgramEnvironment).failAtRest(scope.journal.session, { reason: "invalid_workflow", message });
  };
  keep(replayed);
  return new Stop({ kind: "pause" });
}

/** Such as the losers of a race. One that is in doubt still needs a person, and a child undoes what it has half done. */
async function closeWhatIsLeft(body: Body): Promise<void> {
  const { frame } = body;
  const { journal } = frame.scope;
  const unsettled = await stopChildren(body, "The workflow that called it has ended without it.");
  const open = callsIn(journal.session, frame.state).filter(isOpen);
  for (const call of open) if (askAboutDoubts(frame, call)) unsettled.add(call);
  closeCalls(
    journal,
    open.filter((call) => !unsettled.has(call)),
    "its workflow had ended",
  );
  if (unsettled.size > 0) throw new Stop({ kind: "pause" });
}

async function continueWith({ agent, journal, control, path }: AgentScope, given: unknown): Promise<void> {
  const input = await storedInput(agent as Workflow, given).catch((error) => {
    throw mistake(`In w.continueWith: ${messageOf(error)}`);
  });
  journal.stage({ type: "run_continued", path, input });
  await journal.commit();
  control.check();
}
