import { script } from "../server/script.js";

/** KEYS: the session's state, a hash, and its journal, a list. A field that is not set reads as false. */
const STATE = `
local state, journal = KEYS[1], KEYS[2]
local token, holder, expires, length, status, cancelled, retention, life = unpack(redis.call('HMGET', state,
  'token', 'holder', 'expires', 'length', 'status', 'cancelled', 'retention', 'life'))
expires, length, retention = tonumber(expires) or 0, tonumber(length) or 0, tonumber(retention) or 0
local now = clock()

local function heldBy(claimant)
  return token == claimant and expires > 0
end
`;

/** Eviction can take one key and leave the other. Carrying on from half a session could repeat its effects. */
const INTACT = `
if redis.call('LLEN', journal) ~= length then
  return redis.error_reply('LOSTKEY ' .. journal .. ' does not match ' .. state)
end
`;

/** Moves the end of the lease, where 0 releases it, and with it the time at which the keys go. */
const SET_EXPIRY = `
local function setExpiry(time, ...)
  redis.call('HSET', state, 'expires', time, ...)
  local keepMs = 0
  if length == 0 then keepMs = 24 * 60 * 60 * 1000
  elseif status ~= 'running' and status ~= 'paused' then keepMs = retention end
  for _, key in ipairs(KEYS) do
    if keepMs > 0 then redis.call('PEXPIREAT', key, math.max(time, now) + keepMs) else redis.call('PERSIST', key) end
  end
end
`;

export const ACQUIRE = script(
  STATE,
  INTACT,
  SET_EXPIRY,
  `
local claimant, claimantHolder, ttl, replace = unpack(ARGV)
if expires > now and token ~= claimant and token ~= replace then return {'busy', token, holder} end
-- Tells this session from an earlier one with its id, even one that got no further than the index.
if length == 0 and token ~= claimant then life = redis.sha1hex(claimant .. now):sub(1, 8) end
setExpiry(now + ttl, 'token', claimant, 'holder', claimantHolder, 'life', life, 'format', FORMAT)
return {'acquired', length, cancelled}`,
);

export const APPEND = script(
  STATE,
  INTACT,
  SET_EXPIRY,
  `
local writer, ttl, seq, release, announced, newStatus, summary, newRetention, hasSnapshot, snapshot = unpack(ARGV, 1, 10)
local FIRST_RECORD = 11
local count = #ARGV - FIRST_RECORD + 1
if token ~= writer then return {'fenced'} end

if expires == 0 or tonumber(seq) ~= length then
  if seq + count ~= length then return {'fenced'} end
  for i, record in ipairs(redis.call('LRANGE', journal, seq, -1)) do
    if record ~= ARGV[FIRST_RECORD + i - 1] then return {'fenced'} end
  end
  return {'ok', cancelled}
end

if summary ~= '' and newStatus ~= status and announced ~= 'true' then return {'unannounced', life} end

-- In batches, because unpack has a small stack.
for i = FIRST_RECORD, #ARGV, 1000 do redis.call('RPUSH', journal, unpack(ARGV, i, math.min(i + 999, #ARGV))) end
length = length + count
if hasSnapshot == 'true' then redis.call('HSET', state, 'snapshot', snapshot) end
if summary ~= '' then
  status, retention = newStatus, tonumber(newRetention)
  redis.call('HSET', state, 'status', status, 'summary', summary, 'retention', retention)
end
setExpiry(release == 'true' and 0 or now + ttl, 'length', length)
return {'ok', cancelled}`,
);

export const RENEW = script(
  STATE,
  SET_EXPIRY,
  `
if not heldBy(ARGV[1]) then return {'fenced'} end
setExpiry(now + ARGV[2])
return {'ok', cancelled}`,
);

export const RELEASE = script(
  STATE,
  SET_EXPIRY,
  `
if not heldBy(ARGV[1]) then return end
if length == 0 then redis.call('DEL', state) else setExpiry(0) end`,
);

export const REQUEST_CANCEL = script(
  STATE,
  "if token and tonumber(ARGV[1]) > (tonumber(cancelled) or -1) then redis.call('HSET', state, 'cancelled', ARGV[1]) end",
);

export const READ = script(STATE, INTACT, "return redis.call('LRANGE', journal, ARGV[1], ARGV[2])");

export const READ_SNAPSHOT = script("return redis.call('HGET', KEYS[1], 'snapshot')");

export const OBSERVE = script(
  STATE,
  `
local live = expires > now
return {life, redis.call('HGET', state, 'summary'), length, live and token, live and holder}`,
);

export const DELETE = script(
  STATE,
  `
if not heldBy(ARGV[1]) then return end
local summary = redis.call('HGET', state, 'summary')
redis.call('UNLINK', state, journal)
return {life, summary}`,
);
