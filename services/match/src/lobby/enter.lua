#!lua
-- Adds a game to a player's lobby unless that is full. Returns whether the game is in it.

local lobby, game, now, limit = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])

if not redis.call('ZSCORE', lobby, game) and redis.call('ZCARD', lobby) >= limit then
  return 0
end
redis.call('ZADD', lobby, now, game)
return 1
