import { findInexactNumber } from "@nonoka/core/internal";
import { type Document, isPair, visit } from "yaml";

const TEXT_ONLY = ["mcp.*.args", "mcp.*.env", "mcp.*.headers", "providers.*.headers", "providers.*.api_key"];
const INTEGER = /^[-+]?(\d+|0x[\da-f]+|0o[0-7]+)(?:\.0*)?$/i;
/** A JSON Schema's bound, such as that of a 64-bit integer, cannot be text, and no value that gets through is near it. */
const SCHEMA_BOUND = /^(agents?|defaults)\.(.+\.)?(output|parameters)\.(.+\.)?(m|exclusiveM)(in|ax)imum$/;

/**
 * Changes values back to their text where YAML's reading would do harm. In a header or a key, `3.10` and `0123` must
 * not become 3.1 and 123. A blank `max_turns` or `max_steps` must not become null, which means no limit.
 * Returns the offsets of the integers that would still be rounded.
 */
export function keepAsWritten(document: Document): number[] {
  const rounded: number[] = [];
  visit(document, {
    Scalar(role, node, parents) {
      const { value, source = "", range } = node;
      const keys = parents.filter(isPair).map((pair) => String(pair.key));
      const isRounded = typeof value === "number" && wouldBeRounded(source);
      const isText = typeof value === "number" && TEXT_ONLY.includes(`${keys[0]}.*.${keys[2]}`);
      const isBlankBudget = source === "" && /^max_(turns|steps)$/.test(keys.at(-1) ?? "");
      if (role === "key" ? isRounded : isText || isBlankBudget) node.value = source;
      else if (isRounded && !SCHEMA_BOUND.test(keys.join("."))) rounded.push(range?.[0] ?? 0);
    },
  });
  return rounded;
}

function wouldBeRounded(source: string): boolean {
  const digits = INTEGER.exec(source)?.[1];
  return digits !== undefined && findInexactNumber(String(BigInt(digits))) !== undefined;
}
