-- Keeps the sorted set of staff actions, KEYS[1]. A member's score is the time from which it may be
-- collected. ARGV[1] names the operation, and each is safe to run twice. The set is bounded, so a
-- full Redis need not refuse it.

local actions, operation = KEYS[1], ARGV[1]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

if operation == 'begin' then
  -- Adds an unconfirmed action, unless too many are waiting. Returns whether it is in the set.
  local member, wait_ms, limit = ARGV[2], ARGV[3], tonumber(ARGV[4])
  if redis.call('ZSCORE', actions, member) then
    return 1
  elseif redis.call('ZCARD', actions) >= limit then
    return 0
  end
  write('ZADD', actions, now + wait_ms, member)
  return 1
elseif operation == 'finish' then
  -- Removes an unconfirmed action, and adds its confirmed form if one is given.
  if redis.call('ZSCORE', actions, ARGV[2]) then
    write('ZREM', actions, ARGV[2])
    if ARGV[3] then
      write('ZADD', actions, now, ARGV[3])
    end
  end
  return 1
end

-- 'due' returns at most ARGV[2] members that may be collected, with their scores.
return redis.call('ZRANGE', actions, '-inf', now, 'BYSCORE', 'LIMIT', 0, ARGV[2], 'WITHSCORES')
