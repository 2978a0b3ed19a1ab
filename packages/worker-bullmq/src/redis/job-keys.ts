import type { Queue } from "bullmq";
import type { QueueAddress } from "../address.js";
import { parseJob, type StoredJobs } from "../backend.js";
import type { JobData } from "../jobs.js";
import type { Client } from "./connect.js";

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

/** Its commands are all short, and a full Redis accepts them. */
export class JobKeys implements StoredJobs {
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

  /** A job has the same key in every state. */
  async *scan(): AsyncGenerator<string[]> {
    let cursor = "0";
    do {
      const [next, keys] = await this.#run<[string, string[]]>(SCAN, [""], [cursor]);
      yield keys.map((key) => key.slice(this.#prefix.length));
      cursor = next;
    } while (cursor !== "0");
  }

  async read<Part>(ids: readonly string[], pick: (data: JobData) => Part): Promise<[id: string, Part][]> {
    const found: [string, Part][] = [];
    for (let from = 0; from < ids.length; ) {
      for (const text of await this.#run<string[]>(READ, ids.slice(from, from + BATCH), [])) {
        const id = ids[from++] as string;
        const data = parseJob(text);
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

  async remove(id: string): Promise<boolean> {
    return (await this.#address.within(this.#queue.remove(id))) === 1;
  }

  async forgetError(id: string): Promise<void> {
    await this.#address.within(this.#client.hdel(this.#prefix + id, "failedReason", "stacktrace"));
  }

  async forgetEvents(): Promise<void> {
    await this.#address.within(this.#client.unlink(`${this.#prefix}events`));
  }

  #run<Reply>(script: string, names: readonly string[], args: readonly (string | number)[]): Promise<Reply> {
    const keys = names.map((name) => this.#prefix + name);
    return this.#address.within(this.#client.eval(script, keys.length, ...keys, ...args)) as Promise<Reply>;
  }
}
