import { MARKS } from "./marks-lua.js";
import { INBOX, STATE, script } from "./session-lua.js";

/**
 * Takes a session from format 1 to 2, in which its cancel flag is an entry in its inbox. SessionWriter runs it when a
 * script replies 'outdated'. A listing, a read of the journal and an acquire that finds the lease taken never reply so.
 * A process of the older version can therefore finish the runs that it holds. The records from before the upgrade, those
 * below the position `unsplitBelow`, stay whole however long they are.
 *
 * A session with the cancel flag is due, so it must be found before anything writes to it. The first listing of due
 * sessions therefore runs this on every unfinished session, with ARGV[2] set to 'ifCancelled'.
 */
export const UPGRADE = script(
  STATE,
  INBOX,
  MARKS,
  `
if not isOutdated then return {'ok'} end
local run = not damaged and (status == 'running' or status == 'paused') and redis.call('HGET', state, 'cancelled')
if not run and ARGV[2] == 'ifCancelled' then return {'ok'} end
if run then mailAt = mailAt or now end
local missing = chooseMarks()
if missing ~= '' then return {'unannounced', missing} end

evenIfFull()
redis.call('HSET', state, 'format', FORMAT, 'unsplitBelow', length)
if run then addEntry('"cancel:' .. run .. '"', '{"type":"cancel","run":' .. run .. '}', now) end
redis.call('HDEL', state, 'cancelled')
return {'ok', saveMarks()}`,
);
