import { STAGING } from "./blob-scripts.js";
import { MARKS } from "./marks-lua.js";
import { INBOX, RETENTION, STATE, script } from "./session-lua.js";

// Each script here replies {outcome, marks, ...details}, and is run by SessionWriter.

/** `save` ends a write: it stores the lease's end, where 0 means released, and any other fields. */
const WRITE = [
  STATE,
  INBOX,
  MARKS,
  RETENTION,
  STAGING,
  `
local function save(...)
  redis.call('HSET', state, 'expires', expires, ...)
  if expires == 0 then dropStaged() end
  applyRetention()
  return saveMarks()
end
`,
].join("\n");

const UP_TO_DATE = "if isOutdated then return {'outdated'} end";

const ANNOUNCED = `
local missing = chooseMarks()
if missing ~= '' then return {'unannounced', missing} end`;

/**
 * A session can be acquired though it is damaged or Redis is full, so that it can be deleted. A new one cannot: its
 * keys may be another program's, and its lease takes memory.
 */
export const ACQUIRE = script(
  WRITE,
  `
local claimant, claimantHolder, ttl, replace = unpack(ARGV, 2)
if damaged and length == 0 then return lostKey(damaged) end
if expires > now and token ~= claimant and token ~= replace then return {'busy', '', token, holder} end
${UP_TO_DATE}
expires = now + ttl
${ANNOUNCED}
if isStateForeign then redis.call('UNLINK', state) end
if length > 0 or redis.call('EXISTS', state) == 1 then evenIfFull() end
-- Tells this session from an earlier one with its id, even one that got no further than the index.
if length == 0 and token ~= claimant then
  life = redis.sha1hex(claimant .. now):sub(1, 8)
  redis.call('HSET', state, 'life', life)
end
local retired = save('token', claimant, 'holder', claimantHolder, 'lastSeq', '', 'format', FORMAT)
if token ~= claimant then dropStaged() end
return {'acquired', retired, length, unread, tolerantly(false, 'GET', tombstone)}`,
);

export const APPEND = script(
  WRITE,
  `
local announcedVersion, writer, ttl, seq, release, consumed = unpack(ARGV, 2, 7)
local newStatus, summary, identity, newWakeAt, newRetention, hasSnapshot, snapshot, blobKeys = unpack(ARGV, 8, 15)
local FIRST_RECORD = 16
local count = #ARGV - FIRST_RECORD + 1
if token ~= writer then return {'fenced'} end
${UP_TO_DATE}
-- Carrying on from half a session could repeat its effects.
if damaged or storedLength ~= length then return lostKey(damaged or journal) end

if expires == 0 or tonumber(seq) ~= length then
  if seq ~= lastSeq or seq + count ~= length then return {'fenced'} end
  for i, record in ipairs(redis.call('LRANGE', journal, seq, -1)) do
    if record ~= ARGV[FIRST_RECORD + i - 1] then return {'fenced'} end
  end
  return {'ok', '', unread}
end

-- A failover can lose the blobs that were sent ahead.
for key in blobKeys:gmatch('%S+') do
  if redis.call('HEXISTS', blobs, key) == 0 then return {'incomplete'} end
end

local statusToAnnounce = summary ~= '' and newStatus ~= status and tonumber(announcedVersion) ~= version() and version()
local taken = unread > 0 and math.max(math.min(consumed - firstUnread + 1, unread), 0) or 0
unread = unread - taken
if taken > 0 then mailAt = unread > 0 and postedAt(firstUnread + taken) end
if summary ~= '' then status, wakeAt, retention = newStatus, tonumber(newWakeAt), tonumber(newRetention) end
length, expires = length + count, release == 'true' and 0 or now + ttl
local missing = chooseMarks()
if missing ~= '' or statusToAnnounce then return {'unannounced', missing, life, statusToAnnounce} end

-- In batches, because unpack has a small stack.
for i = FIRST_RECORD, #ARGV, 1000 do redis.call('RPUSH', journal, unpack(ARGV, i, math.min(i + 999, #ARGV))) end
if count == 0 then emptyAppends = redis.call('HINCRBY', state, 'emptyAppends', 1) end
if hasSnapshot == 'true' then redis.call('HSET', state, 'snapshot', snapshot) end
if summary ~= '' then
  redis.call('HSET', state, 'status', status, 'summary', summary, 'identity', identity,
    'wakeAt', newWakeAt, 'retention', retention)
end
for key in blobKeys:gmatch('%S+') do redis.call('SREM', staged, key) end
if taken > 0 then redis.call('LTRIM', inbox, taken, -1) end
for i = 0, taken - 1 do redis.call('HDEL', posts, firstUnread + i) end
return {'ok', save('length', length, 'lastSeq', seq), unread, version()}`,
);

export const RENEW = script(
  WRITE,
  `
if not heldBy(ARGV[2]) then return {'fenced'} end
${UP_TO_DATE}
expires = now + ARGV[3]
${ANNOUNCED}
evenIfFull()
return {'ok', save(), unread}`,
);

export const RELEASE = script(
  WRITE,
  `
if not heldBy(ARGV[2]) then return {'fenced'} end
${UP_TO_DATE}
if length == 0 then
  redis.call('UNLINK', state, blobs, staged)
  local keptMs = redis.call('PTTL', posts)
  if keptMs >= 0 then
    redis.call('HSET', state, 'format', FORMAT)
    keepAtLeast(state, keptMs)
  end
  return {'ok'}
end
expires = 0
${ANNOUNCED}
evenIfFull()
return {'ok', save()}`,
);

export const POST = script(
  WRITE,
  `
local id, text, maxUnread, keepMs = ARGV[2], ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5])
if damaged then return lostKey(damaged) end
if length == 0 and not keepMs then return {'no_session'} end
${UP_TO_DATE}
if redis.call('HEXISTS', posts, 'id:' .. id) == 1 then return {'duplicate'} end
if maxUnread and unread >= maxUnread then return {'full'} end

if length == 0 then
  addEntry(id, text, now)
  -- The format keeps an older version, which knows no inbox, from starting the session.
  redis.call('HSET', state, 'format', FORMAT)
  local expiresAt = now + math.max(keepMs, redis.call('PTTL', posts))
  keepAtLeast(state, expiresAt - now)
  for _, key in ipairs({inbox, posts}) do redis.call('PEXPIREAT', key, expiresAt) end
  return {'added'}
end

-- The first entry takes the time of the mark that was announced for it, which saves a listing from correcting it.
local announced = unread == 0 and findMark('mail', 0, now)
local at = announced and timeOf(announced, 'mail') or now
mailAt = mailAt or at
${ANNOUNCED}
addEntry(id, text, at)
return {'added', save()}`,
);

/** Makes the session's marks exact, and gives its verdict on the one that a listing has found. */
export const REVIEW = script(
  WRITE,
  `
${UP_TO_DATE}
if isStateForeign then return {'ok', ARGV[1], '', observation()} end
local missing = chooseMarks(true)
if missing ~= '' then return {'unannounced', missing} end
evenIfFull()
return {'ok', saveMarks(), table.concat(chosen, ' '), observation()}`,
);

export const DELETE = script(
  STATE,
  `
local writer, keepMs, text = unpack(ARGV, 2)
if not heldBy(writer) then return {'not_held'} end
local reply = {'deleted', marks, observation()}
-- Coming first, this also lets the tombstone into a full Redis.
redis.call('UNLINK', state, journal, inbox, posts, blobs, staged)
if keepMs then redis.call('SET', tombstone, text, 'PX', keepMs) end
return reply`,
);
