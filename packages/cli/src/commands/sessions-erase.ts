import { NonokaError } from "@nonoka/core";
import type { Erased, EraseOptions, Runner } from "@nonoka/runtime";
import { confirm } from "../chat/confirm.js";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { openQueue } from "../services/queue.js";
import { allSessions } from "../sessions/pages.js";
import { count } from "../terminal/figures.js";

interface EraseFlags {
  tenant?: string;
  withoutTenant?: boolean;
  memoryScope?: readonly string[];
  queue: string;
  dryRun?: boolean;
  yes?: boolean;
}

export async function erase(cli: Invocation, flags: EraseFlags, [owner = ""]: readonly string[]): Promise<number> {
  const { terminal, project, json } = cli;
  const tenant = flags.withoutTenant ? null : flags.tenant;
  const ids = await sessionsOf(await project.runner(), owner, tenant);
  const whom = `"${owner}"${tenant ? ` in the tenant "${tenant}"` : ""}`;
  const what = `${count(ids.length, "session")} of ${whom}, and their memories and queued jobs`;
  if (flags.dryRun) {
    if (json) terminal.json({ sessionIds: ids, dryRun: true });
    else for (const line of [...ids, `Would erase ${what}.`]) terminal.print(line);
    return EXIT.completed;
  }

  if (!flags.yes) await confirm(cli, `Erase ${what}, for good?`, "Nothing was erased");
  const erased = await eraseWithJobs(cli, owner, flags.queue, {
    ...(tenant !== undefined && { tenant }),
    memoryScopes: flags.memoryScope,
  });
  const memories = `${erased.memories} ${erased.memories === 1 ? "memory" : "memories"}`;
  if (json) terminal.json(erased);
  else terminal.print(`Erased ${count(erased.sessions, "session")}, ${memories} and ${count(erased.jobs, "job")}.`);
  return EXIT.completed;
}

/** An owner of the same name in another tenant is someone else, so which one is meant is never guessed. */
async function sessionsOf(runner: Runner, owner: string, tenant: string | null | undefined): Promise<string[]> {
  const ids: string[] = [];
  for await (const session of allSessions(runner, { owner, ...(tenant !== undefined && { tenant }) })) {
    if (tenant === undefined && session.tenant !== undefined) {
      const fix = "Say whom to erase, with --tenant NAME, or --without-tenant for the one who has none.";
      throw new NonokaError("invalid_argument", `An owner "${owner}" is in the tenant "${session.tenant}". ${fix}`);
    }
    ids.push(session.id);
  }
  return ids;
}

async function eraseWithJobs(cli: Invocation, owner: string, name: string, options: EraseOptions): Promise<Erased> {
  const config = await cli.project.config();
  const queue = config.queue && (await openQueue(cli, name));
  try {
    return await (await cli.project.runner()).eraseOwner(owner, { ...options, queue });
  } finally {
    await queue?.close();
  }
}
