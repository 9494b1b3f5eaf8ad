-- Goes in front of every script that writes. `write` checks each way in which Redis could refuse a
-- command, and `atomically` runs the commands only after all of them have passed.

-- The type of key that each command needs, or false if any will do.
local KEY_TYPES = {
  SET = false, DEL = false, PEXPIRE = false, RENAME = false, SPUBLISH = false,
  INCRBY = 'string',
  HSET = 'hash', HSETNX = 'hash', HDEL = 'hash', HINCRBY = 'hash',
  RPUSH = 'list', LSET = 'list', LTRIM = 'list',
  ZADD = 'zset', ZREM = 'zset', ZREMRANGEBYSCORE = 'zset',
  XADD = 'stream', XDEL = 'stream', XSETID = 'stream',
}

local queue = {}

-- Whether Redis can add to this value. One of up to 18 characters is far from overflow.
local function is_counter(value)
  return not value or value == '0' or (#value <= 18 and value:match('^%-?[1-9]%d*$'))
end

local function write(...)
  local command, key, first, second, third = ...
  local needed = KEY_TYPES[command]
  if needed == nil then
    error({ err = 'ERR no script may write with ' .. command })
  end
  if not redis.acl_check_cmd(...) then
    error({ err = 'NOPERM this user may not run ' .. command .. ' on one of our keys or channels' })
  end
  if needed then
    local found = redis.call('TYPE', key).ok
    if (found ~= needed and found ~= 'none')
      or (command == 'INCRBY' and not is_counter(redis.call('GET', key)))
      or (command == 'HINCRBY' and not is_counter(redis.call('HGET', key, first)))
      or (command == 'LSET' and not redis.call('LINDEX', key, first)) then
      error({ err = 'WRONGTYPE ' .. command .. ' cannot change what its key holds' })
    end
  elseif command == 'SET' and second == 'PX' and tonumber(third) <= 0 then
    error({ err = 'ERR a key cannot be set to expire in the past' })
  end
  queue[#queue + 1] = { ... }
end

local function atomically(body)
  local reply = body()
  for index = 1, #queue do
    redis.call(unpack(queue[index]))
  end
  return reply
end
