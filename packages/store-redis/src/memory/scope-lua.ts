import { searchTerms } from "@nonoka/core/store";
import { scriptsOfFormat } from "../server/script.js";

/** Formats 1 and 2 have the same layout, and different search terms. */
export const script = scriptsOfFormat(2);

/** A text as the scripts take it: its terms, each followed by a space, and how many they are. */
export function termArgs(text: string): [words: string, length: number] {
  const terms = [...new Set(searchTerms(text))];
  return [terms.map((term) => `${term} `).join(""), terms.length];
}

/**
 * KEYS: a scope's `entries`, a hash, and its `terms`, a sorted set of "term ref". A ref is "serial:length", which
 * sorts by age and lets ranking go without reading entries. Every entry is also under the empty term, for listing.
 *
 * An entry's terms are kept with it, since the process that removes it may split its text in another way.
 * Entries whose serial is under `outdatedBelow` still have the terms of an older format.
 */
export const SCOPE = `
local entries, terms = unpack(KEYS)

local function count(term)
  return redis.call('ZLEXCOUNT', terms, '[' .. term .. ' ', '(' .. term .. '!')
end

local function newest(term, before, limit)
  local refs = redis.call('ZREVRANGEBYLEX', terms, '(' .. term .. ' ' .. before, '[' .. term .. ' ', 'LIMIT', 0, limit)
  for i, member in ipairs(refs) do refs[i] = member:sub(#term + 2) end
  return refs
end

local function put(id, ref, entry, words)
  redis.call('HSET', entries, 'format', FORMAT, 'id:' .. id, ref, 'entry:' .. ref, entry, 'terms:' .. ref, words)
  for term in (' ' .. words):gmatch('([^ ]*) ') do redis.call('ZADD', terms, 0, term .. ' ' .. ref) end
end

local function remove(id)
  local ref = redis.call('HGET', entries, 'id:' .. id)
  if not ref then return false end
  for term in (' ' .. redis.call('HGET', entries, 'terms:' .. ref)):gmatch('([^ ]*) ') do
    redis.call('ZREM', terms, term .. ' ' .. ref)
  end
  redis.call('HDEL', entries, 'id:' .. id, 'entry:' .. ref, 'terms:' .. ref)
  return true
end

-- Shuts older versions out of the scope, and marks all that they wrote as outdated.
local function upgrade()
  if format == FORMAT then return end
  local nextSerial = string.format('%012d', redis.call('HGET', entries, 'serial') + 1)
  redis.call('HSET', entries, 'format', FORMAT, 'outdatedBelow', nextSerial)
end
`;
