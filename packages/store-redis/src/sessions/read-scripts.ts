import { REFERENCE_BYTE } from "./long-records.js";
import { INBOX, STATE, script } from "./session-lua.js";

/** The items of a list that fit a read's limit. It fetches up to `maxStep` at a time, and fewer if they are large. */
const PAGE = `
local function page(list, from, count, maxBytes, maxStep)
  local items, bytes, largest, step = {}, 0, 1, 1
  while #items < count do
    local first = from + #items
    local batch = redis.call('LRANGE', list, first, first + math.min(step, count - #items) - 1)
    if #batch == 0 then break end
    for _, item in ipairs(batch) do
      local size = #item
      if item:byte() == ${REFERENCE_BYTE} then item, size = {item:sub(2)}, tonumber(item:match('^.(%d+)')) or 0 end
      bytes, largest = bytes + size, math.max(largest, size)
      if bytes > maxBytes and #items > 0 then return items end
      items[#items + 1] = item
    end
    step = math.max(1, math.min(step * 2, maxStep, math.floor((maxBytes - bytes) / largest)))
  end
  return items
end
`;

/** A journal that is too short gives what it has, with its true length. */
export const READ = script(
  STATE,
  PAGE,
  `
if damaged then return lostKey(damaged) end
local from, count, maxBytes = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
-- Format 1 kept long records whole, so the next few could be huge. Each fetch seeks anew, which limits their number.
local mayBeHuge = isOutdated or from < (tonumber(redis.call('HGET', state, 'unsplitBelow')) or 0)
return {length, page(journal, from, count, maxBytes, mayBeHuge and count <= 1000 and 1 or 16)}`,
);

/** Run by SessionWriter, since a session in an older format has no inbox until it is upgraded. */
export const READ_INBOX = script(
  STATE,
  INBOX,
  PAGE,
  `
if isOutdated then return {'outdated'} end
if damaged then return lostKey(damaged) end
local entries = page(inbox, 0, tonumber(ARGV[2]), tonumber(ARGV[3]), 1)
for i, text in ipairs(entries) do
  local position = firstUnread + i - 1
  entries[i] = {position, redis.call('HGET', posts, position), text}
  if not entries[i][2] then return lostKey(posts) end
end
return {'ok', '', entries}`,
);

export const READ_SNAPSHOT = script("return redis.call('HGET', KEYS[1], 'snapshot')");

export const OBSERVE = script(STATE, "return {observation()}");
