import { createHash } from "node:crypto";
import { canonicalJson } from "@nonoka/core/internal";

export function digestOf(value: unknown): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex").slice(0, 16);
}
