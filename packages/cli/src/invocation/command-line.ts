import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

/** A command to paste into a POSIX shell. `operand` is what is not an option, such as a session id. */
export function commandLine(
  configPath: string | undefined,
  command: string,
  operand: string | readonly string[] | undefined,
  options: readonly string[],
): string {
  const all = [...options, ...(configPath === undefined ? [] : ["--config", resolve(configPath)])];
  const operands = [operand ?? []].flat();
  const rest = operands.some((word) => word.startsWith("-")) ? [...all, "--", ...operands] : [...operands, ...all];
  return `${launcher()} ${command} ${rest.map(shellQuote).join(" ")}`.trimEnd();
}

function shellQuote(word: string): string {
  return /^[\w@%+:,./-][\w@%+:,./=-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** How the user's shell can start this program again. */
function launcher(): string {
  const folder = process.env.PATH?.split(delimiter).find((each) => existsSync(join(each, "nonoka")));
  if (folder === undefined) return `node ${shellQuote(String(process.argv[1]))}`;
  // A package manager puts that folder on PATH only for as long as its command runs.
  return folder.endsWith(join("node_modules", ".bin")) ? "npx nonoka" : "nonoka";
}
