import { NonokaError } from "@nonoka/core";

/** An error about a session, with the command to run next. */
export class StoppedShort extends NonokaError {
  readonly sessionId: string;
  readonly command: string;
  /** What the command does. */
  readonly comment: string;

  constructor(code: string, message: string, sessionId: string, command: string, comment = "go on with it") {
    super(code, message);
    this.sessionId = sessionId;
    this.command = command;
    this.comment = comment;
  }
}
