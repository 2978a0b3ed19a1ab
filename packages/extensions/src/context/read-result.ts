import { type Capability, tool } from "@nonoka/core";
import { assertCount } from "../assert-count.js";

export interface ReadResultOptions {
  /** The most that one page holds. 16,000 by default. Keep it within the agent's `maxToolResultBytes`. */
  pageBytes?: number | undefined;
}

/** Room for the line that says where the page lies. */
const FOOTER_BYTES = 100;

/**
 * The `read_result` tool, with which the model reads on in a result that was shortened or compacted away.
 *
 * @example
 * ```ts
 * defineAgent({ name: "reader", model: "openai/gpt-5", maxToolResultBytes: 20_000, tools: [readResult()] });
 * ```
 */
export function readResult({ pageBytes = 16_000 }: ReadResultOptions = {}): Capability {
  assertCount("pageBytes", pageBytes, FOOTER_BYTES * 2);
  return tool({
    name: "read_result",
    description: "Read a page of an earlier call's result, when some of it was left out. The call does not run again.",
    parameters: {
      type: "object",
      properties: {
        callId: { type: "string", description: "The call's id, as the note on what was left out gives it." },
        offset: { type: "integer", minimum: 0, description: "The character to start from. 0 by default." },
      },
      required: ["callId"],
    },
    execution: { readOnly: true },
    async run(args, ctx) {
      const { callId, offset = 0 } = args as { callId: string; offset?: number };
      const text = await ctx.readResult(callId);
      if (text === undefined) throw new Error(`No call with the id "${callId}" has a result in this session.`);
      if (offset > text.length) throw new Error(`The result of call ${callId} has only ${text.length} characters.`);

      const room = new Uint8Array(pageBytes - FOOTER_BYTES);
      const end = offset + new TextEncoder().encodeInto(text.slice(offset, offset + pageBytes), room).read;
      const next = end < text.length ? `Read on from offset ${end}.` : "That is the end.";
      return `${text.slice(offset, end)}\n[Characters ${offset} to ${end} of ${text.length}. ${next}]`;
    },
  });
}
