-- Returns whether Redis has a game, and one of the notes on it.

return { redis.call('EXISTS', KEYS[1]), redis.call('HGET', KEYS[2], ARGV[1]) or '' }
