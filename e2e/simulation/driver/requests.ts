import { textOf } from "@nonoka/core";
import type { Runner } from "@nonoka/runtime";
import type { Request } from "../events.js";
import { CHAT, parseTask } from "../program/program.js";
import { Client } from "./client.js";
import type { Rival } from "./rivals.js";
import { drive } from "./runs.js";
import { observe } from "./sessions.js";
import { requestOperation, type Session, type Stage, talks } from "./stage.js";

const MAX_REQUESTS = 3;
const MAX_REQUESTS_IN_A_TALK = 5;

type Target = NonNullable<Request["rewindTo"]>;

export function newRequest(
  stage: Stage,
  session: Session,
  supersede: boolean,
  rival?: Rival,
  rewindTo?: Target,
): Promise<unknown> | false {
  const { sessions, world } = stage;
  const { program } = stage.code;
  // A child's session is not the client's to use.
  if (session.root !== sessions[0]?.root) return false;
  // A scripted model whose context has been compacted would not know what it had already done of a job.
  const isRepeatable = !program.agents.some(({ compacts }) => compacts);
  const given = sessions.flatMap(({ requests }) => requests.map(({ job }) => job));
  const jobs = program.jobs.filter(
    (job) => (isRepeatable || !given.includes(job.name)) && (!rewindTo || "script" in job),
  );
  const job = world.dice.pick(jobs) ?? (rewindTo && { name: CHAT });
  if (!job || given.length >= (talks(stage) ? MAX_REQUESTS_IN_A_TALK : MAX_REQUESTS)) return false;
  const kind = "steps" in job ? "plan" : "workflow" in job ? "workflow" : "prompt";
  const request = { id: `r${++stage.serial}`, job: job.name, kind, supersede, rewindTo } as const;
  session.requests.push(request);
  session.standing = "unconfirmed";
  return drive(stage, session, requestOperation(session, request), rival);
}

/** A new prompt in place of an earlier prompt or message. */
export async function rewind(stage: Stage, session: Session, rival?: Rival): Promise<void> {
  const targets = (await observe(stage, session.id, (runner) => targetsIn(runner, session.id))) ?? [];
  if (targets.length > 0) await newRequest(stage, session, false, rival, stage.world.dice.pick(targets));
}

/** Has the model read the conversation once more, since a run that was cancelled or failed may never have called it. */
export async function lastPrompt(stage: Stage, session: Session): Promise<void> {
  const request: Request = { id: `r${++stage.serial}`, job: CHAT, kind: "prompt", supersede: false };
  await new Client(stage).run(requestOperation(session, request));
}

/** Those that are in the conversation, and those that are kept for it. */
async function targetsIn(runner: Runner, session: string): Promise<Target[]> {
  const texts = (await runner.getSession(session))?.messages.map((message) => textOf(message)) ?? [];
  let targets: (Target & { isShown: boolean })[] = [];
  for await (const event of runner.watch(session, { until: "now" })) {
    if (event.type === "history_rewound" || event.type === "session_forked")
      targets = targets.filter(({ isShown }) => isShown);
    const isPrompt = event.type === "run_started" && !event.path && event.received === undefined;
    const message = isPrompt ? event.prompt : event.type === "message_received" && event.message;
    if (!message || !("seq" in event)) continue;
    const text = textOf(message);
    targets.push({ id: parseTask(text).request, seq: event.seq, isShown: texts.includes(text) });
  }
  return targets.map(({ id, seq }) => ({ id, seq }));
}
