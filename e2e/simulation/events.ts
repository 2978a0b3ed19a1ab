// What a history consists of. The world and the driver write these, and they are all that the oracle sees.

/** `ref` names one piece of work, such as `job1/c2/c7`. What that work calls in turn has a `ref` below it. */
export interface Args {
  ref: string;
  cents?: number;
  currency?: string;
}

/** The amount of a call in which a scripted model has misspelt a key, by which its effect would be known. */
export const MISSPELT_CENTS = 13;

/** The `ref` of an undo is that of its call, with this at the end. */
export const UNDO = "/undo";

export interface Call {
  session: string;
  tool: string;
  args: Args;
  callId: string;
  key: string;
}

/** A change to the outside world. It is certain from the moment that it is sent, but may land later. */
export interface Effect extends Call {
  receipt: string;
  landsAt: number;
  /** It was sent with its key, so the service ignores another with that key. */
  isKeyed: boolean;
  /** The roles that must each have approved it, with "" for anyone. */
  approvers: readonly string[];
  /** Its tool leaves doubt to the model. */
  isReported: boolean;
}

export interface Attempt extends Call {
  process: number;
  /** Absent for a tool that calls others, which holds no place while it waits for them. */
  limits?: { agentPath: string; isExclusive: boolean; maxConcurrency: number };
}

export interface Pending {
  by?: string;
  id: string;
  kind: string;
  tool: string;
  args: unknown;
  callId: string;
  idempotencyKey: string;
  reason?: string;
  /** On the history's clock. */
  expiresAt?: number | undefined;
}

export type Answer =
  | { type: "approve"; args?: Record<string, unknown> }
  /** Its reason says whose it is: see `signatureOf`. */
  | { type: "reject"; reason?: string }
  | { type: "result"; result: string }
  | { type: "retry" };

/** Goes in a rejection's reason, so that whoever is shown the rejection shows whose decision was carried out. */
export function signatureOf(session: string, pendingId: string, person: string): string {
  return `<${session} ${pendingId} ${person}>`;
}

/** The decision that a loser is told has won. */
export interface Winner {
  pendingId: string;
  decision: string;
  by?: string | undefined;
  args?: unknown;
}

/** A message for `send`. Like a prompt, its text is "job1 for m2". */
export interface Note {
  id: string;
  job: string;
  when: "next_turn" | "after_run";
  hasRequestId: boolean;
}

export interface Request {
  id: string;
  job: string;
  kind: "prompt" | "plan" | "workflow";
  supersede: boolean;
  /** The prompt or message whose place it takes. */
  rewindTo?: { id: string; seq: number } | undefined;
}

/** One call of the Runner. */
export interface Operation {
  session: string;
  /** The id of the request or message whose run it concerns, if that is known. A message may since have started another. */
  run: string | undefined;
  /** `work` is a worker's, which serves every session and names none. `result` waits for what comes of a `send`. */
  method: "request" | "resume" | "cancel" | "fork" | "delete" | "read" | "signal" | "work" | "send" | "result";
  request?: Request;
  /** An event's data is its `id`. */
  event?: { name: string; id: string };
  note?: Note;
  decisions?: Record<string, Answer>;
  decidedBy?: string;
  /** It is made with an aborted `suspend`, and so leaves the run to others. */
  suspends?: boolean;
  /** The codes that it may throw, beside those of a busy session and an unreachable store. */
  mayThrow?: readonly string[];
}

export type Reply =
  | { status: "completed"; data: unknown }
  | { status: "paused"; pending: readonly Pending[] }
  | { status: "waiting" }
  | { status: "failed"; reason: string; message: string; isFinal: boolean }
  | { status: "cancelled" }
  /** From a method that does not run anything. */
  | { status: "returned"; value: unknown }
  | { status: "threw"; code: string | undefined; message: string; decided?: Winner | undefined }
  | { status: "crashed" }
  | { status: "hung" };

/** As much of a message as the oracle reads. */
export interface Message {
  role: string;
  /** Absent if a person wrote it. */
  source?: string | undefined;
  content: string | readonly { type: string; id?: string; name?: string; arguments?: string; text?: string }[];
  callId?: string;
  isError?: boolean;
}

export interface Ask {
  tool: string;
  ref: string;
  isMisspelt: boolean;
}

/** A model call of the agent that has the conversation, as opposed to a sub-agent's. */
export interface Turn {
  /** Unique in the history. The reply has it after a `#`, so later requests show which replies were kept. */
  number: number;
  agent: string;
  /** The entry agent's. */
  maxTurns: number | null;
}

/** One run of a workflow, or one round of it between `continueWith`s. Its `ref`s are below `base`. */
export interface Instance {
  session: string;
  workflow: string;
  /** Unique within its session. */
  id: string;
  base: string;
  isInline: boolean;
}

/** One time that a body is run from its start. One that is kept in memory goes on over several leases. */
export interface Pass {
  number: number;
  process: number;
  instance: Instance;
}

/** A sleep has no `event`, and a wait with no timeout has no `ms`. */
export interface Wait {
  event?: string | undefined;
  ms?: number | undefined;
}

/** What a workflow's body does and sees. */
export type Entry = { ref: string } & (
  | { type: "began" }
  | { type: "asked"; key?: string; wait?: Wait; hasUndo?: boolean; mayExpire?: boolean }
  /** How a wait ended: "ok" and a call's result, "failed", "time", an event's id, "closed", or a map item's turn. */
  | { type: "result"; value: string }
  /** What it has learnt at once: a time, a random number, a patch, or the winner of a race. */
  | { type: "value"; value: string }
  | { type: "ended"; hasThrown: boolean }
);

export type Event =
  | { type: "sent"; process: number; operation: Operation }
  | { type: "replied"; process: number; operation: Operation; reply: Reply }
  | { type: "fault"; process: number; fault: string }
  /** Code of one `shape` differs only in ways that every run must survive. The first code has shape 0. */
  | { type: "deployed"; change: string; shape: number }
  | { type: "noted"; pass: Pass; entry: Entry }
  /** `hasMail`: the session's inbox holds a message or a decision. */
  | { type: "acquired"; process: number; session: string; hasMail: boolean }
  /** The store has taken a write. One that leaves the run at rest has `rest`, from the session's row. */
  | { type: "written"; process: number; session: string; records: number; rest?: Rest | undefined }
  /** A worker has told its logger that it could not go on with a session. */
  | { type: "reported"; process: number; session: string; message: string }
  /** `onPending` has returned. */
  | { type: "announced"; session: string; id: string }
  /** A worker that no fault could strike began at `since`, with every lease free, and has found nothing more to do. */
  | ({ type: "settled"; since: number; pending: readonly Pending[]; announces: boolean } & Rest & Transcript)
  | ({ type: "forked"; original: string } & Transcript)
  /** A process starts or resumes the run that this request or message began. Only programs that take messages say so. */
  | { type: "entered"; process: number; session: string; run: string }
  | { type: "deleted"; session: string }
  | { type: "modelAsked"; session: string; messages: readonly Message[]; asks: readonly Ask[]; turn?: Turn | undefined }
  /** It may come well after `modelAsked`, and never comes if the call fails. */
  | { type: "modelReplied"; turn: number }
  /** `insists`: the simulated person knows that the call has happened, and wants it again. */
  | { type: "decided"; session: string; person: string; pending: Pending; answer: Answer; insists: boolean }
  | { type: "attemptBegan"; attempt: Attempt }
  | { type: "attemptEnded"; attempt: Attempt }
  | { type: "effect"; effect: Effect }
  /** Nonoka has been told that the effect happened, though it may have crashed before it could record that. */
  | { type: "confirmed"; effect: Effect }
  /** Code has been given a call's result. */
  | { type: "received"; ref: string; result: unknown }
  /** Code has been given a call's error. */
  | { type: "caught"; process: number; message: string }
  /** The last word on a session, after the faults have stopped and everything has been answered. */
  | ({ type: "audited"; status: string | undefined } & Transcript);

/** A session's conversation, as `getSession` gives it. */
export interface Transcript {
  session: string;
  messages: readonly Message[];
}

export interface Rest {
  status: string;
  reason: string | undefined;
}

/** `at` is in virtual milliseconds from the start. */
export type History = readonly (Event & { at: number })[];
