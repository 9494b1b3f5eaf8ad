-- The least that a durable move can be: compare, append, set a deadline, publish.

if redis.call('LLEN', KEYS[1]) ~= tonumber(ARGV[1]) then
  return 0
end
redis.call('RPUSH', KEYS[1], ARGV[2])
redis.call('ZADD', KEYS[2], ARGV[3], KEYS[1])
redis.call('PUBLISH', 'events', ARGV[2])
return 1
