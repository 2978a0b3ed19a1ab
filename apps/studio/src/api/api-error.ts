import { type Decided, NonokaError } from "@nonoka/core";

interface ErrorBody {
  code: string;
  message: string;
  field?: string;
  decided?: Decided;
}

/** The server writes for programmers who call its API. These say the same to someone who has pressed a button. */
const WORDING: Record<string, (error: ErrorBody) => string> = {
  session_unfinished: () =>
    "This session has a run that has not finished. Answer its calls, resume it or cancel it, and then try again.",
  session_busy: () => "Another process is running this session. Try again once it stops, or cancel the run.",
  session_deleted: () => "This was already started, and its session has since been deleted.",
  decision_conflict: () => "The call has already been answered.",
  unknown_pending: () => "The call no longer waits for an answer.",
  body_too_large: () => "This is more than the server takes at once. Make it shorter.",
  invalid_decision: ({ message }) => message.replace(/^The decision for "[^"]*"/, "Your answer"),
  invalid_receipt: ({ message }) => message.replace(/^The result for "[^"]*"/, "The result"),
  invalid_request: ({ message, field = "" }) =>
    message
      .replace(/^".*?" in the \w+ is not valid/, () => `“${field.replace(/^decisions\.[^.]*\./, "")}” is not valid`)
      .replace(/^The body\b/, "What you entered"),
};

export class ApiError extends NonokaError {
  /** For a `decision_conflict`, the decision that stands. */
  readonly decided: Decided | undefined;

  constructor(body: ErrorBody, options?: ErrorOptions) {
    super(body.code, WORDING[body.code]?.(body) ?? body.message, options);
    this.decided = body.decided;
  }
}
