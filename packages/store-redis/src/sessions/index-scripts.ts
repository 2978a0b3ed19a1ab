import { scriptsOfFormat } from "../server/script.js";
import { STATUSES } from "./statuses.js";

export const script = scriptsOfFormat(1);

/** A field of `entries`. It is set once the due index has been told of all sessions in format 1: see upgrade.ts. */
export const CAUGHT_UP = "caughtUp";

/**
 * KEYS: `entries`, a hash from a session's place to its filters and the statuses it may have; `order`, a sorted set
 * with a member "filter status place" for each pair of those; and `due`, when to ask whether a session has expired.
 * Despite its name, that key has nothing to do with the sessions that are due to run: see due-index.ts for those.
 */
const ENTRY = `
local entries, order, due = unpack(KEYS)
local place = ARGV[1]
local stored = redis.call('HGET', entries, place)
local _, entry = pcall(cjson.decode, stored)
-- A damaged entry counts as none.
if type(entry) ~= 'table' or type(entry.filters) ~= 'table' or type(entry.statuses) ~= 'table' then entry = nil end

local function enter(status, version)
  for _, filter in ipairs(entry.filters) do redis.call('ZADD', order, 0, filter .. ' ' .. status .. ' ' .. place) end
  entry.statuses[status] = math.max(version, entry.statuses[status] or 0)
end

local function leave(status)
  for _, filter in ipairs(entry.filters) do redis.call('ZREM', order, filter .. ' ' .. status .. ' ' .. place) end
  entry.statuses[status] = nil
end

local function mayBeFinished()
  return entry.statuses.completed or entry.statuses.failed or entry.statuses.cancelled
end
`;

export const ANNOUNCE = script(
  ENTRY,
  `
local status, version, retention = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])
entry = entry or {filters = {unpack(ARGV, 5)}, statuses = {}}
if redis.call('EXISTS', entries) == 0 then redis.call('HSET', entries, '${CAUGHT_UP}', 1) end
enter(status, version)
redis.call('HSET', entries, place, cjson.encode(entry), 'format', FORMAT)
if retention > 0 and mayBeFinished() then redis.call('ZADD', due, clock() + retention, place) end`,
);

export const SETTLE = script(
  ENTRY,
  `
if not entry then return end
local status, version = ARGV[2], tonumber(ARGV[3])
evenIfFull()
enter(status, version - 1)
for other, announcedAt in pairs(entry.statuses) do
  -- A status announced at a version that the session had not passed may still be on its way.
  if other ~= status and announcedAt < version then leave(other) end
end
redis.call('HSET', entries, place, cjson.encode(entry))
if not mayBeFinished() then redis.call('ZREM', due, place) end`,
);

export const FORGET = script(
  ENTRY,
  `
entry = entry or {filters = {unpack(ARGV, 2)}, statuses = {}}
for status in ('${STATUSES.join(" ")}'):gmatch('%S+') do leave(status) end
redis.call('ZREM', due, place)
redis.call('HDEL', entries, place)
if redis.call('EXISTS', order) == 0 then redis.call('DEL', entries) end`,
);

/** The first `count` places before `before`, under each of the statuses. */
export const SCAN = script(`
local filter, before, count = unpack(ARGV, 1, 3)
local places = {}
for i = 4, #ARGV do
  local head = filter .. ' ' .. ARGV[i] .. ' '
  for _, member in ipairs(redis.call('ZREVRANGEBYLEX', KEYS[2], '(' .. head .. before, '[' .. head, 'LIMIT', 0, count)) do
    places[#places + 1] = member:sub(#head + 1)
  end
end
return places`);

/**
 * The places of sessions that may have expired. It postpones their next check, so that processes share the work and a
 * crash loses none of it.
 */
export const TAKE_EXPIRING = script(`
local now = clock()
local places = redis.call('ZRANGEBYSCORE', KEYS[3], '-inf', now, 'LIMIT', 0, ARGV[1])
if #places > 0 then evenIfFull() end
for _, place in ipairs(places) do redis.call('ZADD', KEYS[3], now + ARGV[2], place) end
return places`);
