import { type Decided, NonokaError } from "@nonoka/core";

interface ErrorBody {
  code: string;
  message: string;
  field?: string;
  fault?: string;
  decided?: Decided;
}

/** The part of a field's path that only says which call was answered. A call's id may hold dots. */
const DECISION_PATH = /^decisions\..*?\.(?=(args|reason|result|receipt)(\.|$))/;

/** The server writes for programmers who call its API. These say the same to someone who has pressed a button. */
const WORDING: Record<string, (error: ErrorBody) => string> = {
  session_unfinished: () =>
    "This session has a run that has not finished. Answer its calls, resume it or cancel it, and then try again.",
  session_busy: () => "Another process is running this session. Try again once it stops, or cancel the run.",
  session_deleted: () => "This was already started, and its session has since been deleted.",
  decision_conflict: () => "The call has already been answered.",
  unknown_pending: () => "The call no longer waits for an answer.",
  body_too_large: () => "This is more than the server takes at once. Make it shorter.",
  invalid_request: ({ message, field, fault }) => {
    const name = field?.replace(DECISION_PATH, "");
    return fault ? `${name ? `“${name}”` : "What you entered"} is not valid. ${fault}` : message;
  },
};

export class ApiError extends NonokaError {
  /** For a `decision_conflict`, the decision that stands. */
  readonly decided: Decided | undefined;

  constructor(body: ErrorBody, options?: ErrorOptions) {
    super(body.code, WORDING[body.code]?.(body) ?? body.message, options);
    this.decided = body.decided;
  }
}
