-- Copies the next batch of a shard's feed to the stream of one prefix. Returns 1 once that has caught
-- up, after which tell.lua adds to it.

local shard_feed, copy, prefixes = unpack(KEYS)
local prefix, batch = ARGV[1], tonumber(ARGV[2])

local reached = redis.call('HGET', prefixes, prefix) or '0-0'
if reached == 'complete' then
  return 1
end
local entries = redis.call('XRANGE', shard_feed, '(' .. reached, '+', 'COUNT', batch)
for _, entry in ipairs(entries) do
  local id, player, item = entry[1], unpack(entry[2])
  if player:sub(1, #prefix) == prefix then
    write('XADD', copy, id, player, item)
  end
end
write('HSET', prefixes, prefix, #entries < batch and 'complete' or entries[#entries][1])
return #entries < batch and 1 or 0
