-- Returns the time, and all that Redis holds of one game but its summary.

local log, players, chat, notes = unpack(KEYS)
local time = redis.call('TIME')
return {
  time[1] * 1000 + math.floor(time[2] / 1000),
  redis.call('LRANGE', log, 0, -1),
  redis.call('LRANGE', players, 0, -1),
  redis.call('LRANGE', chat, 0, -1),
  redis.call('HGETALL', notes),
}
