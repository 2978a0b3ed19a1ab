import { createHash } from "node:crypto";

/** The format of what this version stores. Each session, each memory scope and the index carries its own. */
const FORMAT = 1;

export interface Script {
  lua: string;
  sha: string;
}

/** In every script, KEYS[1] is a hash with a `format` field. A newer one stops the script before it can write. */
const PRELUDE = `
local FORMAT = ${FORMAT}
local format = tonumber(redis.call('HGET', KEYS[1], 'format')) or FORMAT
if format > FORMAT then
  return redis.error_reply('NEWFORMAT ' .. KEYS[1] .. ' is in format ' .. format .. ', not ' .. FORMAT)
end

local function clock()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
`;

export function script(...parts: string[]): Script {
  const lua = PRELUDE + parts.join("\n");
  return { lua, sha: createHash("sha1").update(lua).digest("hex") };
}
