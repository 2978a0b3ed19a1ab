import { SCOPE, script } from "./scope-lua.js";

/** A script stops the whole server, so it gives entries only until it has this many bytes of them. */
const MAX_BYTES = 2_000_000;

/** Replies {the entries of the first refs, the other refs}. An entry that has gone is left out. */
const FETCHING = `
local function fetch(refs)
  local found, bytes = {}, 0
  for i, ref in ipairs(refs) do
    if bytes >= ${MAX_BYTES} then return {found, {unpack(refs, i)}} end
    local entry = redis.call('HGET', entries, 'entry:' .. ref)
    if entry then found[#found + 1], bytes = {ref, entry}, bytes + #entry end
  end
  return {found, {}}
end
`;

export const FETCH = script(SCOPE, FETCHING, "return fetch(ARGV)");

export const ADD = script(
  SCOPE,
  `
local id, entry, words, length = unpack(ARGV)
-- These grow the hash, and come first because only a script's first write is refused when Redis is full.
upgrade()
local ref = string.format('%012d:%d', redis.call('HINCRBY', entries, 'serial', 1), length)
remove(id)
put(id, ref, entry, words)`,
);

export const DELETE = script(
  SCOPE,
  `
if not remove(ARGV[1]) then return 0 end
if count('') == 0 then redis.call('DEL', entries) end
return 1`,
);

/** Replies {entries, whether it stopped at `MAX_BYTES`}. */
export const LIST = script(
  SCOPE,
  `
local page, bytes = {}, 0
for i, ref in ipairs(newest('', ARGV[1], ARGV[2])) do
  if bytes >= ${MAX_BYTES} then return {page, 1} end
  page[i] = {ref, redis.call('HGET', entries, 'entry:' .. ref)}
  bytes = bytes + #page[i][2]
end
return {page, 0}`,
);

/**
 * A script stops the whole server, so it ranks a bounded number of candidates: those with the rarest terms.
 * Replies 'outdated' while any entry has the terms of an older format.
 */
export const SEARCH = script(
  SCOPE,
  FETCHING,
  `
if format < FORMAT or redis.call('HEXISTS', entries, 'outdatedBelow') == 1 then return 'outdated' end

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

return fetch({unpack(candidates, 1, math.min(limit, #candidates))})`,
);
