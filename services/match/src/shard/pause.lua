-- KEYS: the shard's clock. ARGV: 1 to pause, 0 to resume.

local clock = read_clock(KEYS[1])
clock.pausing = tonumber(ARGV[1])
beat(KEYS[1], clock)
return reading(clock)
