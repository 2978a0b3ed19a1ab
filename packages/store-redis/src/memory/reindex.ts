import type { MemoryEntry } from "@nonoka/core";
import type { Args } from "../server/connection.js";
import type { Script } from "../server/script.js";
import { SCOPE, script, termArgs } from "./scope-lua.js";

type RunScript = <Reply>(script: Script, scope: string, args: Args) => Promise<Reply>;

/**
 * Replies with `outdatedBelow` and the newest outdated entries, or with nothing once there are none. A script stops the
 * whole server, so a batch is limited in number and in size.
 */
const NEXT_BATCH = script(
  SCOPE,
  `
local MAX_ENTRIES, MAX_BYTES = 100, 16000
upgrade()
local below = redis.call('HGET', entries, 'outdatedBelow')
if not below then return {} end

local batch, bytes = {}, 0
for i, ref in ipairs(newest('', below, MAX_ENTRIES)) do
  batch[i] = {ref, redis.call('HGET', entries, 'entry:' .. ref)}
  bytes = bytes + #batch[i][2]
  if bytes >= MAX_BYTES then break end
end
if #batch > 0 then return {below, batch} end
redis.call('HDEL', entries, 'outdatedBelow')
return {}`,
);

/** ARGV: `outdatedBelow` as it was read, then the ref, id, words and length of each entry, newest first. */
const REPLACE_TERMS = script(
  SCOPE,
  `
-- Another process has done this batch.
if redis.call('HGET', entries, 'outdatedBelow') ~= ARGV[1] then return end
redis.call('HSET', entries, 'outdatedBelow', ARGV[#ARGV - 3]:match('%d+'))

for i = 2, #ARGV, 4 do
  local ref, id, words, length = unpack(ARGV, i, i + 3)
  -- An entry that has since been replaced or deleted has no terms under this ref.
  local oldWords = redis.call('HGET', entries, 'terms:' .. ref)
  if oldWords and oldWords ~= words then
    local entry = redis.call('HGET', entries, 'entry:' .. ref)
    remove(id)
    put(id, ref:match('%d+:') .. length, entry, words)
  end
end`,
);

/**
 * The function it returns gives new terms to the next batch of a scope's outdated entries. Searches that wait for the
 * same scope share a batch. One script stores a batch and the progress, so any process can go on after a crash.
 */
export function reindexer(run: RunScript): (scope: string) => Promise<void> {
  const underWay = new Map<string, Promise<void>>();

  async function indexBatch(scope: string): Promise<void> {
    const [below, batch] = await run<[] | [string, [ref: string, entry: string][]]>(NEXT_BATCH, scope, []);
    if (below === undefined || batch === undefined) return;
    const args = batch.flatMap(([ref, entry]) => {
      const { id, text }: MemoryEntry = JSON.parse(entry);
      return [ref, id, ...termArgs(text)];
    });
    await run(REPLACE_TERMS, scope, [below, ...args]);
  }

  return (scope) => {
    const batch = underWay.get(scope) ?? indexBatch(scope).finally(() => underWay.delete(scope));
    underWay.set(scope, batch);
    return batch;
  };
}
