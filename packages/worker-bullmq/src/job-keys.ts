import type { Queue } from "bullmq";
import type { Client, QueueAddress } from "./connection.js";
import type { JobData } from "./jobs.js";

/** How many jobs, and about how much of their data, one command deals with. */
const BATCH = 250;
const BATCH_BYTES = 1024 * 1024;

/** In a script, so that a cluster sends it to the queue's node. */
const SCAN = "return redis.call('SCAN', ARGV[1], 'MATCH', KEYS[1] .. '*', 'COUNT', 1000, 'TYPE', 'hash')";

const READ = `
local found, bytes = {}, 0
for index, key in ipairs(KEYS) do
  found[index] = redis.call('HGET', key, 'data') or ''
  bytes = bytes + #found[index]
  if bytes > ${BATCH_BYTES} then break end
end
return found`;

/** It looks a little past where the jobs were seen, since new jobs push them along. */
const REMOVE_WAITING = `
local wanted, removed, from = {}, {}, tonumber(ARGV[2])
for index = 3, #ARGV do wanted[ARGV[index]] = true end
for index, id in ipairs(redis.call('LRANGE', KEYS[1], from, from + ${2 * BATCH})) do
  if wanted[id] then
    -- A full Redis refuses only a script's first write, and never a removal.
    redis.call('UNLINK', ARGV[1] .. id)
    redis.call('LSET', KEYS[1], from + index - 1, '')
    removed[#removed + 1] = id
  end
end
if #removed > 0 then redis.call('LREM', KEYS[1], #removed, '') end
return removed`;

/**
 * What erasing needs of a queue's keys, in commands that are all short and that a full Redis accepts. BullMQ's own
 * listings go by state and position, so they miss a job that moves.
 */
export class JobKeys {
  readonly #address: QueueAddress;
  readonly #client: Client;
  readonly #queue: Queue<JobData>;
  readonly #prefix: string;

  constructor(address: QueueAddress, client: Client, queue: Queue<JobData>) {
    this.#address = address;
    this.#client = client;
    this.#queue = queue;
    this.#prefix = queue.toKey("");
  }

  /** The ids of all jobs. A job has the same key in every state, so one that exists throughout is always found. */
  async *scan(): AsyncGenerator<string[]> {
    let cursor = "0";
    do {
      const [next, keys] = await this.#run<[string, string[]]>(SCAN, [""], [cursor]);
      yield keys.map((key) => key.slice(this.#prefix.length));
      cursor = next;
    } while (cursor !== "0");
  }

  /** Keeps only what `pick` takes from each job, whose prompt may be large. Leaves out the ids that have no job. */
  async read<Part>(ids: readonly string[], pick: (data: JobData) => Part): Promise<[id: string, Part][]> {
    const found: [string, Part][] = [];
    for (let from = 0; from < ids.length; ) {
      for (const text of await this.#run<string[]>(READ, ids.slice(from, from + BATCH), [])) {
        const id = ids[from++] as string;
        const data = parse(text);
        if (data) found.push([id, pick(data)]);
      }
    }
    return found;
  }

  /** Removes those of `ids` that it meets in one walk along the waiting list. `remove` walks the list for every job. */
  async *removeWaiting(ids: ReadonlySet<string>): AsyncGenerator<string> {
    for (let from = 0; ids.size > 0; ) {
      const page = await this.#address.within(this.#client.lrange(`${this.#prefix}wait`, from, from + BATCH - 1));
      if (page.length === 0) return;
      const wanted = page.filter((id) => ids.has(id));
      const removed =
        wanted.length > 0 ? await this.#run<string[]>(REMOVE_WAITING, ["wait"], [this.#prefix, from, ...wanted]) : [];
      yield* removed;
      from += Math.max(page.length - removed.length, 0);
    }
  }

  /** False if a worker holds the job. */
  async remove(id: string): Promise<boolean> {
    return (await this.#address.within(this.#queue.remove(id))) === 1;
  }

  /** The error of an earlier attempt may quote the request. */
  async forgetError(id: string): Promise<void> {
    await this.#address.within(this.#client.hdel(this.#prefix + id, "failedReason", "stacktrace"));
  }

  /** BullMQ's event stream has the errors of failed jobs, even of those that are gone. Nothing of ours reads it. */
  async forgetEvents(): Promise<void> {
    await this.#address.within(this.#client.unlink(`${this.#prefix}events`));
  }

  #run<Reply>(script: string, names: readonly string[], args: readonly (string | number)[]): Promise<Reply> {
    const keys = names.map((name) => this.#prefix + name);
    return this.#address.within(this.#client.eval(script, keys.length, ...keys, ...args)) as Promise<Reply>;
  }
}

/** One damaged job must not stop anyone from being erased. */
function parse(text: string): JobData | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
