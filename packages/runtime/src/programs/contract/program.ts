import type { Agent, Capability, Json, JsonObject, Paradigm, PlanJson, UserMessage } from "@nonoka/core";
import { type Call, canonicalJson, type Session } from "@nonoka/core/internal";
import type { AgentScope } from "../../extensions/scope.js";
import { digest } from "../../journal/digest.js";
import type { StoreReads } from "../../journal/outages.js";

/** What a run is asked to do. It is plain JSON, and `run_started` records it. */
export interface RunRequest {
  paradigm: Paradigm;
  prompt?: UserMessage | undefined;
  plan?: PlanJson | undefined;
  input?: Json | undefined;
  /** Of a run that has no prompt to carry it. */
  metadata?: JsonObject | undefined;
}

/** A session whose latest run has ended or paused. */
export interface RunAtRest extends Pick<AgentScope, "agent" | "parsed"> {
  session: Session;
  reads: StoreReads;
}

/** A way to drive a run. The layers below know nothing of it, and those above only what is said here. */
export interface Program {
  readonly usesModel: boolean;
  /** Checks a new request, and gives it as it is to be recorded. */
  accept?(agent: Agent, request: RunRequest): Promise<RunRequest>;
  /**
   * Replays the journal against today's code, with no effect. Throws `code_changed` if the run could not go on. Returns
   * whether the code has more to do, even if no wait has ended.
   */
  catchUp?(scope: AgentScope): Promise<boolean>;
  /** The tool of an open call, where only the code knows it. It is asked after `catchUp`. */
  toolOf?(scope: AgentScope, call: Call): Capability | undefined;
  /** Does what is left of the work. It returns once that is done, and throws a `Stop` for any other ending. */
  run(scope: AgentScope, resumed: boolean): Promise<void>;
  /** The only tools that the request can come to call, if that is known beforehand. */
  toolsNeeded?(request: RunRequest): readonly string[] | undefined;
  /** The tools that the run is yet to ask for, without which it cannot be resumed. */
  toolsStillNeeded?(session: Session): readonly string[];
  /** What its results have, beside the status and the usage. */
  resultFields(run: RunAtRest): Promise<object>;
}

/** Tells a request that is made again from another under the same `requestId`. */
export function digestOfRequest({ paradigm, prompt, plan, input }: RunRequest): string {
  return digest(canonicalJson([paradigm, prompt?.content, plan, ...(input === undefined ? [] : [input])]));
}
