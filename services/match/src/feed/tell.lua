#!lua
-- Appends to a player's feed those of one source's items that it does not have yet.
--
-- After the first four, ARGV has each item's order, as text that sorts, and then the item.

local shard_feed, player_feed, mark = unpack(KEYS)
local player, retention_ms, mark_ms, channel = unpack(ARGV, 1, 4)

local time = redis.call('TIME')
local oldest = time[1] * 1000 - tonumber(retention_ms)
local last = redis.call('GET', mark) or ''
local told = false
for index = 5, #ARGV, 2 do
  if ARGV[index] > last then
    last, told = ARGV[index], true
    local id = redis.call('XADD', shard_feed, 'MINID', '~', oldest, '*', player, ARGV[index + 1])
    redis.call('XADD', player_feed, 'MINID', '~', oldest, id, '', ARGV[index + 1])
  end
end
if told then
  redis.call('SET', mark, last, 'PX', mark_ms)
  redis.call('PEXPIRE', player_feed, retention_ms)
  redis.call('SPUBLISH', channel, player)
end
