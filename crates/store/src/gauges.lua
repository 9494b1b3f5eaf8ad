-- Takes or renews a lease, unless another holds it.

local lease, me, life_ms = KEYS[1], ARGV[1], ARGV[2]

if (redis.call('GET', lease) or me) ~= me then
  return 0
end
write('SET', lease, me, 'PX', life_ms)
return 1
