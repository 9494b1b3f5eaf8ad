-- Counts what waits in a shard.
--
-- An errand's score tells nothing of its age: it is 0 at first, and moves with each claim. So the
-- caller follows one errand from call to call, and is given the last in line when that one is done.

local clock_key, deadlines, outbox = unpack(KEYS)
local followed = ARGV[1]

-- As in tick.lua: claimed work lies up to this far ahead.
local CLAIM_MS = 2000
local OVERDUE_MS = 1000

local clock = read_clock(clock_key)
local claimed_until = clock.wall + CLAIM_MS

local function last_until(ms)
  return redis.call('ZRANGE', outbox, ms, '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, 1)[1]
end

if (tonumber(redis.call('ZSCORE', outbox, followed)) or math.huge) > claimed_until then
  followed = last_until(clock.wall) or last_until(claimed_until) or false
end

return {
  reading(clock),
  redis.call('ZCARD', deadlines),
  redis.call('ZCOUNT', deadlines, '-inf', clock.now - OVERDUE_MS),
  redis.call('ZCOUNT', outbox, '-inf', claimed_until),
  followed,
}
