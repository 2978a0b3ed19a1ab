import { posix } from "node:path";
import type { FinishedCall } from "@nonoka/core";

export function mayHaveRun({ status }: FinishedCall): boolean {
  return status !== "rejected" && status !== "not_run";
}

/** An attestation says whether anything changed. Without one, a tool that can change files is taken to have. */
export function isChange(call: FinishedCall): boolean {
  const workspace = call.receipt?.workspace;
  if (!workspace) return call.execution.mutatesWorkspace === true && mayHaveRun(call);
  const { beforeDigest, afterDigest, created = [], modified = [], deleted = [] } = workspace;
  return beforeDigest !== afterDigest || created.length + modified.length + deleted.length > 0;
}

/** The attested paths, relative to their root. A file that was created and then deleted is not among them. */
export function changedPaths(evidence: readonly FinishedCall[]): string[] {
  const wasNew = new Map<string, boolean>();
  for (const { receipt } of evidence) {
    if (!receipt?.workspace) continue;
    const { root, created = [], modified = [], deleted = [] } = receipt.workspace;
    const within = (paths: readonly string[]): string[] => paths.map((path) => relativeTo(root, path));
    for (const path of within(deleted)) {
      if (wasNew.get(path)) wasNew.delete(path);
      else wasNew.set(path, false);
    }
    for (const path of within(created)) wasNew.set(path, wasNew.get(path) ?? true);
    for (const path of within(modified)) wasNew.set(path, wasNew.get(path) ?? false);
  }
  return [...wasNew.keys()];
}

/** The host may be on another system than this process, so its paths are read as text. */
function relativeTo(root: string, path: string): string {
  const tidy = (text: string): string => posix.normalize(text.replaceAll("\\", "/"));
  const [prefix, whole] = [tidy(`${root}/`), tidy(path)];
  return /^(?:[a-z]:)?\//i.test(whole) && whole.startsWith(prefix) ? whole.slice(prefix.length) : whole;
}
