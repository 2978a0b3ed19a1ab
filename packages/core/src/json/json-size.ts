/** How deep arguments, results and answers may nest. Much deeper, and code that walks them runs out of stack. */
export const MAX_JSON_DEPTH = 500;

export interface JsonLimits {
  depth: number;
  /** Objects, lists and all that is in them. */
  values?: number;
}

/**
 * Says which limit a JSON text is over, without parsing it: ten megabytes of "[]," would take fifteen times that to
 * hold. The text need not be valid.
 */
export function findJsonExcess(json: string, limits: JsonLimits = { depth: MAX_JSON_DEPTH }): string | undefined {
  const { depth: maxDepth, values: maxValues = Infinity } = limits;
  if (json.length <= Math.min(maxDepth, maxValues)) return undefined;
  let depth = 0;
  let values = 0;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = endOfString(json, at);
    else if (character === "}" || character === "]") depth--;
    else if (character === "{" || character === "[" || character === ",") {
      if (character !== "," && ++depth > maxDepth) return `nested more than ${maxDepth} deep`;
      if (++values > maxValues) return `made of more than ${maxValues} values`;
    }
  }
  return undefined;
}

function endOfString(json: string, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === "\\" ? 2 : 1;
  return at;
}
