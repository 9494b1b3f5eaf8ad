-- Takes the jobs that are due, and puts them off so that no other process does. It only moves
-- scores, and a full Redis must not stop a queue from emptying.

local queue, most, lease_ms, delay_ms = KEYS[1], unpack(ARGV)

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000) - delay_ms
local due = redis.call('ZRANGE', queue, '-inf', now, 'BYSCORE', 'LIMIT', 0, most)
for _, job in ipairs(due) do
  write('ZADD', queue, now + lease_ms, job)
end
return { now, due }
