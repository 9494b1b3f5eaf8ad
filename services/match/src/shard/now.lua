-- KEYS: the shard's clock.

return reading(read_clock(KEYS[1]))
