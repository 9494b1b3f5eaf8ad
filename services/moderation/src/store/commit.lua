-- Makes a transaction's writes if all that it read is unchanged and its time has not run out.
-- Lua does not roll back, so every check comes before the first write.
--
-- KEYS: a mark of this transaction, each key read, then each write's key.
-- ARGV: the time limit, the number of keys read, each one's value, then for each write the number
-- of its arguments, its command and those arguments.

local mark, limit, reads = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2])

-- Far longer than the client library goes on sending a script again.
local MARK_MS = 30000

if redis.call('EXISTS', mark) == 1 then
  return 1
end
if now >= limit then
  return 0
end
for read = 1, reads do
  if (redis.call('GET', KEYS[1 + read]) or '') ~= ARGV[2 + read] then
    return 0
  end
end

redis.call('SET', mark, '', 'PX', MARK_MS)
local at = 3 + reads
for write = 2 + reads, #KEYS do
  local last = at + 1 + tonumber(ARGV[at])
  redis.call(ARGV[at + 1], KEYS[write], unpack(ARGV, at + 2, last))
  at = last + 1
end
return 1
