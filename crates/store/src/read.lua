-- Returns the time, and each key's value or an empty string. A key of another type gives a value
-- that no record has, so that it spoils no other.

local time, values = redis.call('TIME'), {}
for index, key in ipairs(KEYS) do
  local value = redis.pcall('GET', key)
  values[index] = type(value) == 'table' and '\0' or value or ''
end
return { time[1] * 1000 + math.floor(time[2] / 1000), values }
