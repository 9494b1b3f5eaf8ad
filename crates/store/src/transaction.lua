-- Runs one command on each key, in order. The first ARGV[1] are reads, and unless each gives what
-- is expected of it, nothing is written. Returns whether the writes were made.
--
-- For each key, ARGV has: the command, the expected value, the number of further arguments, and those.
-- The check ONCE is ours: its key shows that the writes were made before, and its value is a time
-- from which they may not be.

local checks, at = tonumber(ARGV[1]), 2
for index, key in ipairs(KEYS) do
  local command, expected, count = ARGV[at], ARGV[at + 1], tonumber(ARGV[at + 2])
  if command == 'ONCE' then
    if redis.call('EXISTS', key) == 1 then
      return 1
    end
    local time = redis.call('TIME')
    if time[1] * 1000 + math.floor(time[2] / 1000) >= tonumber(expected) then
      return 0
    end
  elseif index > checks then
    write(command, key, unpack(ARGV, at + 3, at + 2 + count))
  else
    local answer = redis.call(command, key, unpack(ARGV, at + 3, at + 2 + count))
    if tostring(answer or '') ~= expected then
      return 0
    end
  end
  at = at + 3 + count
end
return 1
