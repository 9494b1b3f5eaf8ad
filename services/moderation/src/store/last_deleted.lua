-- Returns the highest id that has been deleted from a stream, if there is such a stream.

local info = redis.call('EXISTS', KEYS[1]) == 1 and redis.call('XINFO', 'STREAM', KEYS[1]) or {}
for index = 1, #info, 2 do
  if info[index] == 'max-deleted-entry-id' then
    return info[index + 1]
  end
end
return false
