import { NonokaError } from "@nonoka/core";
import type { Invocation } from "../invocation/execute.js";
import { LineInput } from "./line-input.js";

/** Throws unless a person at a terminal says yes. `otherwise` says what has then not happened. */
export async function confirm(cli: Invocation, question: string, otherwise: string): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw new NonokaError("invalid_argument", `${otherwise}: there is no terminal to ask on. To agree, add --yes.`);
  const input = new LineInput(cli);
  const answer = await input.ask(`${question} [y/N] `).finally(() => input.close());
  if (!/^y(es)?$/i.test(answer?.trim() ?? "")) throw new NonokaError("cancelled", `${otherwise}.`);
}
