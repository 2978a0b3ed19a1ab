import { NonokaError } from "@nonoka/core";

/** An error after which a command goes on with the session. */
export class StoppedShort extends NonokaError {
  readonly sessionId: string;
  readonly command: string;

  constructor(code: string, message: string, sessionId: string, command: string) {
    super(code, message);
    this.sessionId = sessionId;
    this.command = command;
  }
}
