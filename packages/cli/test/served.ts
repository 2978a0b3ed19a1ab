import { clientOf } from "../../server/test/fixtures.js";
import type { fixtureProject } from "./cli.js";

/** Starts `nonoka serve` on a free port, with a client for the address and the token that it prints. */
export async function served(project: ReturnType<typeof fixtureProject>, ...args: string[]) {
  const process = project.start("serve", "--port", "0", ...args);
  await process.until("stdout", "Token: ");
  const [, url, token] = /^Listening on (\S+)\nToken: (\S+)\n$/.exec(process.output.stdout);
  const client = clientOf(url, token);
  const start = (prompt: string, more = {}) => client.post("/agents/desk/runs", { prompt, ...more });
  return { ...process, ...client, url, start };
}
