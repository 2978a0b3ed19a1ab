import { createHash } from "node:crypto";

export interface Lua {
  lua: string;
  sha: string;
}

export interface Script extends Lua {
  /** The same script, whose reply is `[reply, the text of INFO replication]`. The text is empty if INFO is denied. */
  withReplicationInfo: Lua;
}

/**
 * Each session, each memory scope and the index carries the number of its format. In every script, KEYS[1] is a hash
 * with a `format` field, and a newer one stops the script before it can write.
 */
export function scriptsOfFormat(format: number): (...parts: string[]) => Script {
  const prelude = `
local FORMAT = ${format}
local format = tonumber(redis.pcall('HGET', KEYS[1], 'format')) or FORMAT
if format > FORMAT then
  return redis.error_reply('NEWFORMAT ' .. KEYS[1] .. ' is in format ' .. format .. ', not ' .. FORMAT)
end

local function clock()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- A full Redis refuses only a script's first write, and never a removal. This one removes nothing.
local function evenIfFull()
  redis.call('HDEL', KEYS[1], '')
end
`;
  return (...parts) => scriptOf(prelude + parts.join("\n"));
}

export const NOTHING = scriptOf("");

function scriptOf(lua: string): Script {
  const withReplicationInfo = `
local reply = (function() ${lua}
end)()
if type(reply) == 'table' and reply.err then return reply end
local info = redis.pcall('INFO', 'replication')
return {reply or false, type(info) == 'string' and info or ''}`;
  return { ...hashed(lua), withReplicationInfo: hashed(withReplicationInfo) };
}

function hashed(lua: string): Lua {
  return { lua, sha: createHash("sha1").update(lua).digest("hex") };
}
