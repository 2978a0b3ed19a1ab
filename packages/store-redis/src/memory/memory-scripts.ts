import { scriptsOfFormat } from "../server/script.js";

const script = scriptsOfFormat(1);

/**
 * KEYS: a scope's `entries`, a hash, and its `terms`, a sorted set of "term ref". A ref is "serial:length", which
 * sorts by age and lets ranking go without reading entries. Every entry is also under the empty term, for listing.
 */
const SCOPE = `
local entries, terms = unpack(KEYS)

local function count(term)
  return redis.call('ZLEXCOUNT', terms, '[' .. term .. ' ', '(' .. term .. '!')
end

local function newest(term, before, limit)
  local refs = redis.call('ZREVRANGEBYLEX', terms, '(' .. term .. ' ' .. before, '[' .. term .. ' ', 'LIMIT', 0, limit)
  for i, member in ipairs(refs) do refs[i] = member:sub(#term + 2) end
  return refs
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
`;

export const ADD = script(
  SCOPE,
  `
local id, entry, words, length = unpack(ARGV)
-- First, because only a script's first write is refused when Redis is full.
local ref = string.format('%012d:%d', redis.call('HINCRBY', entries, 'serial', 1), length)
remove(id)
redis.call('HSET', entries, 'format', FORMAT, 'id:' .. id, ref, 'entry:' .. ref, entry, 'terms:' .. ref, words)
for term in (' ' .. words):gmatch('([^ ]*) ') do redis.call('ZADD', terms, 0, term .. ' ' .. ref) end`,
);

export const DELETE = script(
  SCOPE,
  `
if not remove(ARGV[1]) then return 0 end
if count('') == 0 then redis.call('DEL', entries) end
return 1`,
);

export const LIST = script(
  SCOPE,
  `
local page = newest('', ARGV[1], ARGV[2])
for i, ref in ipairs(page) do page[i] = {ref, redis.call('HGET', entries, 'entry:' .. ref)} end
return page`,
);

/** A script stops the whole server, so it ranks a bounded number of candidates: those with the rarest terms. */
export const SEARCH = script(
  SCOPE,
  `
local MAX_CANDIDATES = 1000
local limit, total, wanted = tonumber(ARGV[1]), count(''), {}
for i = 2, #ARGV do
  local matches = count(ARGV[i])
  if matches > 0 then wanted[#wanted + 1] = {term = ARGV[i], matches = matches} end
end
table.sort(wanted, function(a, b) return a.matches < b.matches end)

local candidates, scores = {}, {}
for _, want in ipairs(wanted) do
  if #candidates == MAX_CANDIDATES then break end
  for _, ref in ipairs(newest(want.term, '~', MAX_CANDIDATES)) do
    if not scores[ref] and #candidates < MAX_CANDIDATES then candidates[#candidates + 1], scores[ref] = ref, 0 end
  end
end

for _, want in ipairs(wanted) do
  local rarity = math.log(1 + (total - want.matches + 0.5) / (want.matches + 0.5))
  local members = {}
  for i, ref in ipairs(candidates) do members[i] = want.term .. ' ' .. ref end
  for i, present in ipairs(redis.call('ZMSCORE', terms, unpack(members))) do
    if present then scores[candidates[i]] = scores[candidates[i]] + rarity end
  end
end

-- A match counts for less in a long entry, which has more words to match by chance.
for _, ref in ipairs(candidates) do scores[ref] = scores[ref] / math.log(8 + ref:match(':(%d+)')) end
table.sort(candidates, function(a, b) return scores[a] > scores[b] or (scores[a] == scores[b] and a > b) end)

local found = {}
for i = 1, math.min(limit, #candidates) do found[i] = redis.call('HGET', entries, 'entry:' .. candidates[i]) end
return found`,
);
