-- Returns the part of a log after the caller's head, or if it does not lead through that head,
-- all of it and the players.

local clock_key, log, players = KEYS[1], KEYS[2], KEYS[3]
local length, digest = tonumber(ARGV[1]), ARGV[2]

local now = reading(read_clock(clock_key))
local known = length > 0 and redis.call('LINDEX', log, length - 1)
if known and known:sub(1, #digest) == digest then
  return { now, 1, redis.call('LRANGE', log, length, -1), {} }
end
return { now, 0, redis.call('LRANGE', log, 0, -1), redis.call('LRANGE', players, 0, -1) }
