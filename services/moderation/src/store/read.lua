-- The time, and each key's value or an empty string.

local values = {}
for index, key in ipairs(KEYS) do
  values[index] = redis.call('GET', key) or ''
end
return { now, values }
