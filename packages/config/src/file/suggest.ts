import { distance } from "fastest-levenshtein";

const MAX_NAMES_LISTED = 30;

/** The fix for a name that is not among `known`: the nearest one if it is near, else all of them. */
export function suggest(name: string, known: readonly string[], label: string): string {
  const wanted = simplify(name);
  const [best] = known
    .map((candidate) => ({ candidate, edits: distance(wanted, simplify(candidate)) }))
    .sort((a, b) => a.edits - b.edits);
  if (best && best.edits <= Math.ceil(Math.min(wanted.length, 9) / 3)) {
    return `Did you mean "${best.candidate}"?`;
  }
  const rest = known.length > MAX_NAMES_LISTED ? ` and ${known.length - MAX_NAMES_LISTED} more` : "";
  return `${label}: ${known.slice(0, MAX_NAMES_LISTED).join(", ") || "none"}${rest}.`;
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}
