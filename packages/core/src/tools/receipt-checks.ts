import * as z from "zod/mini";
import { fields, findFault, optional, type Rule, rule } from "../json/rules.js";
import type { Receipt, WorkspaceAttestation } from "./results.js";

const text = z.string().check(z.minLength(1));
const NEEDED = rule(text, "workspace needs a root, a beforeDigest and an afterDigest, as text");
const PATHS = optional(rule(z.array(text), "workspace.created, modified and deleted must be lists of paths"));
const FLAG = optional(rule(z.boolean(), "truncated and failed must be true or false"));

const WORKSPACE: Record<keyof WorkspaceAttestation, Rule> = {
  root: NEEDED,
  beforeDigest: NEEDED,
  afterDigest: NEEDED,
  created: PATHS,
  modified: PATHS,
  deleted: PATHS,
};

const FIELDS: Record<Exclude<keyof Receipt, "kind">, Rule> = {
  result: optional(rule(z.unknown(), "")),
  exitCode: optional(rule(z.int(), "exitCode must be a whole number")),
  truncated: FLAG,
  failed: FLAG,
  workspace: optional(
    fields(WORKSPACE, {
      notAnObject: "workspace must be an object",
      unknownKey: (key, known) => `workspace has no field "${key}". Fields: ${known}`,
    }),
  ),
};

const RECEIPT = fields(FIELDS, {
  notAnObject: "it must be an object",
  unknownKey: (key, known) => `"${key}" is not a field. Fields: ${known}`,
});

export function findReceiptFault({ kind: _, ...receipt }: Receipt): string | undefined {
  return findFault(RECEIPT, receipt);
}
