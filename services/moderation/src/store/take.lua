-- Takes the members of a schedule that are due, and puts them off so that no other pod does.
-- Nothing is removed, so a pod that dies, or a script that runs twice, only delays them.

local schedule, most, lease_ms = KEYS[1], ARGV[1], ARGV[2]

local due = redis.call('ZRANGE', schedule, '-inf', now, 'BYSCORE', 'LIMIT', 0, most)
for _, member in ipairs(due) do
  redis.call('ZADD', schedule, now + lease_ms, member)
end
return { now, due }
