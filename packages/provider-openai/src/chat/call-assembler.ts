import type { Json, ReplyPart } from "@nonoka/core";
import { parseArguments } from "@nonoka/core/provider";
import { argumentsText } from "../exact-arguments.js";
import type { ChatCallDelta } from "./wire.js";

interface Call {
  index: number | undefined;
  id: string;
  name: string;
  arguments: string;
  extra?: Json | undefined;
}

/** Puts calls together from deltas whose indexes and ids may be missing, blank or repeated. */
export class CallAssembler {
  readonly #calls: Call[] = [];

  add(delta: ChatCallDelta): void {
    const piece: Call = {
      index: delta.index ?? undefined,
      id: delta.id ?? "",
      name: delta.function?.name ?? "",
      arguments: argumentsText(delta.function?.arguments),
      extra: delta.extra_content,
    };
    const call = this.#continuedBy(piece);
    if (!call) {
      this.#calls.push(piece);
      return;
    }
    call.id ||= piece.id;
    call.name ||= piece.name;
    call.arguments += piece.arguments;
    call.extra = piece.extra ?? call.extra;
  }

  parts(): ReplyPart[] {
    return this.#calls
      .filter((call) => call.name)
      .map(({ id, name, arguments: written, extra }) => ({
        type: "tool_call",
        name,
        arguments: written.trim() ? written : "{}",
        ...(id && { wireId: id }),
        ...(extra && { opaque: { extra_content: extra } }),
      }));
  }

  #continuedBy(piece: Call): Call | undefined {
    const candidates = this.#calls.filter((call) => piece.index === undefined || call.index === piece.index);
    const latest = candidates.at(-1);
    // A call begins with its name, so a nameless piece continues one even under a fresh id.
    if (piece.id) return candidates.findLast((call) => call.id === piece.id) ?? (piece.name ? undefined : latest);
    if (!latest?.name || !piece.name) return latest;
    const startsAnother = piece.name !== latest.name || (piece.arguments && parseArguments(latest.arguments));
    return startsAnother ? undefined : latest;
  }
}
