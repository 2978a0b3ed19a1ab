import { scriptsOfFormat } from "../server/script.js";

/** Format 1 had a cancel flag in place of the inbox: see upgrade.ts. */
export const script = scriptsOfFormat(2);

/**
 * Starts every session script. A field that is not set reads as false. KEYS:
 * - `state`, a hash, and `journal`, a list;
 * - `inbox`, a list of the unread texts;
 * - `posts`, a hash: "id:ID" for each id ever posted, "at id" under each unread position, and the `last` position;
 * - `tombstone`, a string;
 * - `blobs`, a hash, and `staged`, the set of its keys that no append has named yet.
 *
 * Three fields of `state` tie the session to the indexes:
 * - `life`, a tag that tells it from an earlier, deleted session with the same id;
 * - `marks`, the entries that it has in the due index, and `epoch`, which grows when it retires one: see due-index.ts.
 */
export const STATE = `
local state, journal, inbox, posts, tombstone, blobs, staged = unpack(KEYS)
-- The name of a key that does not fit the others. Such a session can be listed, acquired and deleted, but not added to.
local damaged

local function tolerantly(fallback, command, key, ...)
  local reply = redis.pcall(command, key, ...)
  if type(reply) ~= 'table' or not reply.err then return reply end
  if not reply.err:find('WRONGTYPE') then error(reply) end
  damaged = key
  return fallback
end

local token, holder, expires, length, status, retention, life, wakeAt, emptyAppends, lastSeq, marks, epoch =
  unpack(tolerantly({}, 'HMGET', state, 'token', 'holder', 'expires', 'length', 'status', 'retention', 'life', 'wakeAt',
    'emptyAppends', 'lastSeq', 'marks', 'epoch'))
local isStateForeign = damaged
expires, length, retention = tonumber(expires) or 0, tonumber(length) or 0, tonumber(retention) or 0
wakeAt, emptyAppends = tonumber(wakeAt), tonumber(emptyAppends) or 0
local now = clock()
local isOutdated = format < FORMAT

local storedLength = tolerantly(0, 'LLEN', journal)
if storedLength > length then damaged = journal end
-- A journal whose state is lost is still a session, and must not be taken for a new one.
if length == 0 then length = storedLength end

local function heldBy(claimant)
  return token == claimant and expires > 0
end

-- Grows with every append, which the length does not.
local function version()
  return length + emptyAppends
end

local function observation()
  local live = expires > now
  local summary, identity = unpack(tolerantly({}, 'HMGET', state, 'summary', 'identity'))
  return life or false, version(), length, summary or false, live and token, live and holder, status or false,
    identity or false, wakeAt or false
end

local function lostKey(key)
  return redis.error_reply('LOSTKEY ' .. key .. ' does not match ' .. state)
end
`;

/** `mailAt` is when the oldest unread entry was posted. */
export const INBOX = `
local unread = tolerantly(0, 'LLEN', inbox)
local firstUnread = unread > 0 and (tonumber(tolerantly(false, 'HGET', posts, 'last')) or unread) - unread + 1

local function postedAt(position)
  return tonumber((tolerantly(false, 'HGET', posts, position) or ''):match('^%d+')) or 0
end

local mailAt = unread > 0 and postedAt(firstUnread)

local function addEntry(id, text, at)
  local position = redis.call('HINCRBY', posts, 'last', 1)
  redis.call('HSET', posts, 'id:' .. id, position, position, string.format('%.0f ', at) .. id)
  unread = redis.call('RPUSH', inbox, text)
end
`;

/** Sets the time at which the keys go, from the session as it now stands. The tombstone has a time of its own. */
export const RETENTION = `
local function keepAtLeast(key, ms)
  if redis.call('PTTL', key) < ms then redis.call('PEXPIRE', key, ms) end
end

local function applyRetention()
  local heldMs = math.max(expires - now, 0)
  if length == 0 then
    for _, key in ipairs({state, blobs, staged}) do keepAtLeast(key, heldMs + 24 * 60 * 60 * 1000) end
    return
  end
  local isFinished = status == 'completed' or status == 'failed' or status == 'cancelled'
  local keys = {state, journal, inbox, posts, blobs, staged}
  if retention > 0 and isFinished and not wakeAt and unread == 0 then
    for _, key in ipairs(keys) do redis.call('PEXPIREAT', key, now + heldMs + retention) end
  elseif redis.call('PTTL', state) >= 0 then
    for _, key in ipairs(keys) do redis.call('PERSIST', key) end
  end
end
`;
