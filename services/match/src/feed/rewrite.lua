-- Copies the next batch of a stream to its draft, if it has one, and at the end puts the draft in its
-- place. Returns 1 once no draft is left.

local stream, draft = unpack(KEYS)
local batch = tonumber(ARGV[1])

if redis.call('EXISTS', stream, draft) < 2 then
  write('DEL', draft)
  return 1
end
local reached = redis.call('XREVRANGE', draft, '+', '-', 'COUNT', 1)[1] or { '0-1' }
local entries = redis.call('XRANGE', stream, '(' .. reached[1], '+', 'COUNT', batch)
for _, entry in ipairs(entries) do
  write('XADD', draft, entry[1], unpack(entry[2]))
end
if #entries == batch then
  return 0
end

local info, life_ms = redis.call('XINFO', 'STREAM', stream), redis.call('PTTL', stream)
for index = 1, #info, 2 do
  if info[index] == 'last-generated-id' then
    write('XSETID', draft, info[index + 1])
  end
end
write('RENAME', draft, stream)
if life_ms >= 0 then
  write('PEXPIRE', stream, life_ms)
end
return 1
