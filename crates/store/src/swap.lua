#!lua
-- Runs one command on each key, in order. The first ARGV[1] are reads, and unless each gives what
-- is expected of it, nothing is written. Returns whether the writes were made.
--
-- For each key, ARGV has: the command, the expected value, the number of further arguments, and those.

local checks, at = tonumber(ARGV[1]), 2
for index, key in ipairs(KEYS) do
  local command, expected, count = ARGV[at], ARGV[at + 1], tonumber(ARGV[at + 2])
  local answer = redis.call(command, key, unpack(ARGV, at + 3, at + 2 + count))
  if index <= checks and tostring(answer or '') ~= expected then
    return 0
  end
  at = at + 3 + count
end
return 1
