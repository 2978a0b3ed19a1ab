import { CAUGHT_UP, script } from "./index-scripts.js";

// KEYS: the index's `entries`, for its format, and `marks`, a sorted set of "kind:time:life:epoch:id".

export const ADD_MARKS = script(`
if ARGV[1] == 'true' then evenIfFull() end
for i = 2, #ARGV do redis.call('ZADD', KEYS[2], 0, ARGV[i]) end`);

export const REMOVE_MARKS = script("redis.call('ZREM', KEYS[2], unpack(ARGV))");

/** The first `count` marks after `after`, for each kind and the time up to which it is wanted. */
export const SCAN_MARKS = script(`
local after, count = ARGV[1], ARGV[2]
local marks = {}
for i = 3, #ARGV, 2 do
  local head = ARGV[i] .. ':'
  local last = head .. string.format('%016.0f', ARGV[i + 1]) .. ';'
  for _, mark in ipairs(redis.call('ZRANGEBYLEX', KEYS[2], '(' .. head .. after, '(' .. last, 'LIMIT', 0, count)) do
    marks[#marks + 1] = mark
  end
end
return marks`);

/** The store's clock, and whether the index may hold sessions in format 1 that the marks do not cover. */
export const BEGIN_LISTING = script(`
local isBehind = redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HEXISTS', KEYS[1], '${CAUGHT_UP}') == 0
return {clock(), isBehind}`);

export const SET_CAUGHT_UP = script(
  `
evenIfFull()
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], '${CAUGHT_UP}', 1) end`,
);
