import { STATE, script } from "./session-lua.js";

/**
 * A blob is staged from its arrival until an append names it. Those still staged when the lease ends or changes hands
 * belong to a write that failed. Follows STATE.
 */
export const STAGING = `
local function dropStaged()
  local count = tolerantly(0, 'SCARD', staged)
  if count == 0 then return end
  if count >= tolerantly(0, 'HLEN', blobs) then return redis.call('UNLINK', blobs, staged) end
  for _, key in ipairs(redis.call('SMEMBERS', staged)) do redis.call('HDEL', blobs, key) end
  redis.call('UNLINK', staged)
end
`;

/** Replies 0 unless the append that the blob is for could succeed. */
export const STAGE_BLOB = script(
  STATE,
  `
local writer, seq, key, data = unpack(ARGV)
if not heldBy(writer) or tonumber(seq) ~= length then return 0 end
if redis.call('HSETNX', blobs, key, data) == 0 then return 1 end
redis.call('SADD', staged, key)
local keptMs = redis.call('PTTL', state)
if keptMs >= 0 then
  for _, each in ipairs({blobs, staged}) do redis.call('PEXPIRE', each, keptMs) end
end
return 1`,
);

export const READ_BLOB = script(STATE, "return redis.call('HGET', blobs, ARGV[1])");
