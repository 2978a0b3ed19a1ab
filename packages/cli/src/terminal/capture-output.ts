import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { StringDecoder } from "node:string_decoder";
import { isObject } from "@nonoka/core/internal";

const SPAWNERS = ["spawn", "fork", "spawnSync", "execSync", "execFileSync"] as const;

/** Keeps stdout for results: what a project's own code prints goes to `show`, and its children print to stderr. */
export function captureOutput(show: (text: string) => void): void {
  for (const stream of [process.stdout, process.stderr]) {
    const decoder = new StringDecoder();
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      show(decoder.write(chunk));
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    };
  }
  // Node cannot point file descriptor 1 elsewhere, so children are kept from inheriting it.
  for (const name of SPAWNERS) {
    const start = childProcess[name];
    Reflect.set(childProcess, name, (...args: unknown[]) => Reflect.apply(start, undefined, args.map(withoutStdout)));
  }
  syncBuiltinESMExports();
}

function withoutStdout(options: unknown): unknown {
  if (!isObject(options)) return options;
  const { stdio } = options;
  const streams: unknown = stdio === "inherit" ? [0, 1, 2] : stdio;
  if (!Array.isArray(streams)) return options;
  const isStdout = (target: unknown, fd: number): boolean =>
    target === 1 || target === process.stdout || (target === "inherit" && fd === 1);
  return { ...options, stdio: streams.map((target, fd) => (isStdout(target, fd) ? 2 : target)) };
}
