-- Counts what waits in a shard.
--
-- A job's score tells nothing of its age: it is 0 at first, and moves with each claim. So the
-- caller follows one job from call to call, and is given the last in line when that one is done.

local clock_key, deadlines, outbox = unpack(KEYS)
-- Claimed work lies up to claim_ms ahead.
local followed, claim_ms = ARGV[1], tonumber(ARGV[2])

local OVERDUE_MS = 1000

local clock = read_clock(clock_key)
local claimed_until = clock.wall + claim_ms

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
