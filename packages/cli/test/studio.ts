import type { emptyProject } from "./cli.js";

/** Starts `nonoka studio` on a free port, and reads the address that it prints. */
export async function startStudio(project: ReturnType<typeof emptyProject>, ...args: string[]) {
  const process = project.start("studio", "--port", "0", "--by", "sam", ...args);
  await process.until("stdout", "\n");
  const [url, origin, token] = /(http:\S+)\/#token=(\S+)/.exec(process.output.stdout);
  return { ...process, url, origin, token };
}
