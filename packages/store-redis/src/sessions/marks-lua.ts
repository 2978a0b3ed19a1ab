/**
 * The session's side of the due index, which due-index.ts explains. It follows STATE and INBOX. ARGV[1] holds the
 * offered marks: those that the caller knows to be in the index.
 *
 * A script sets its locals to what the session is about to become, and calls `chooseMarks`. If that names missing
 * marks, the script writes nothing and replies {'unannounced', missing}. Otherwise it writes, and calls `saveMarks`.
 */
export const MARKS = `
epoch = tonumber(epoch) or 0
local suffix = ':' .. (life or '00000000') .. ':' .. epoch
local chosen = {}

local function split(text)
  local list = {}
  for mark in (text or ''):gmatch('%S+') do list[#list + 1] = mark end
  return list
end

local adopted, offered = split(marks), split(ARGV[1])

local function isOfThisEpoch(mark)
  return mark:sub(-#suffix) == suffix
end

local function timeOf(mark, kind)
  return tonumber(mark:match('^' .. kind .. ':(%d+)'))
end

local function findMark(kind, earliest, latest)
  for _, list in ipairs({adopted, offered}) do
    for _, mark in ipairs(list) do
      local time = timeOf(mark, kind)
      if time and time >= earliest and time <= latest and (list == adopted or isOfThisEpoch(mark)) then return mark end
    end
  end
end

-- Each need is {kind, earliest time, latest time}. Gives the marks that are missing.
local function meet(needs)
  local missing = {}
  chosen = {}
  for _, need in ipairs(needs) do
    local mark = findMark(unpack(need))
    if mark then chosen[#chosen + 1] = mark
    else missing[#missing + 1] = string.format('%s:%016.0f', need[1], need[3]) .. suffix end
  end
  return table.concat(missing, ' ')
end

-- A mark that is too early hides nothing, so a write makes do with it. A listing asks for exact ones.
local function chooseMarks(exact)
  local needs = {}
  if length > 0 and wakeAt then needs[#needs + 1] = {'timer', wakeAt, wakeAt} end
  if length > 0 and mailAt then needs[#needs + 1] = {'mail', exact and mailAt or 0, mailAt} end
  local missing = meet(needs)
  local wouldBeDue = #needs > 0 and (mailAt or wakeAt <= now)
  if wouldBeDue and expires > now and (exact or missing ~= '') then
    return meet({{'held', exact and now + 1 or 0, expires}})
  end
  return missing
end

-- Gives the retired marks, which the caller may remove from the index. A new epoch keeps them from being adopted.
local function saveMarks()
  local seen, retired, nextEpoch = {}, {}, epoch
  for _, mark in ipairs(chosen) do seen[mark] = true end
  for _, list in ipairs({adopted, offered}) do
    for _, mark in ipairs(list) do
      if not seen[mark] then
        seen[mark], retired[#retired + 1] = true, mark
        if isOfThisEpoch(mark) then nextEpoch = epoch + 1 end
      end
    end
  end
  local kept = table.concat(chosen, ' ')
  if kept ~= (marks or '') or nextEpoch ~= epoch then redis.call('HSET', state, 'marks', kept, 'epoch', nextEpoch) end
  return table.concat(retired, ' ')
end
`;
