-- Appends to a game's log if it still ends where the caller thinks, with all that goes with it.
--
-- KEYS after the third each have one extra write: three more ARGV after the elements.

local clock_key, log, deadlines = KEYS[1], KEYS[2], KEYS[3]
local expected, now, game, wake, channel, message = unpack(ARGV, 1, 6)
local extras = #KEYS - 3
local last_element = #ARGV - 3 * extras

local DIGEST_BYTES = 8
-- How far the caller's time may be behind or ahead of the shard's.
local MAX_LAG_MS, MAX_LEAD_MS = 1000, 10

local clock = read_clock(clock_key)
local head = redis.call('LINDEX', log, -1) or ''
if head:sub(1, DIGEST_BYTES) ~= expected then
  -- A script is sent again when its connection drops.
  local repeated = last_element > 6 and head == ARGV[last_element]
  return { repeated and 'done' or 'behind', reading(clock) }
end
local lag = clock.now - tonumber(now)
if lag > MAX_LAG_MS or lag < -MAX_LEAD_MS then
  return { 'stale', reading(clock) }
end
for extra = 1, extras do
  local verb, member = unpack(ARGV, last_element + 3 * extra - 2, last_element + 3 * extra - 1)
  if verb == 'remove_if_due' and (tonumber(redis.call('ZSCORE', KEYS[3 + extra], member)) or 0) > clock.now then
    return { 'renewed', reading(clock) }
  elseif verb == 'if_lines' and (redis.call('HGET', KEYS[3 + extra], 'lines') or '') ~= member then
    return { 'renewed', reading(clock) }
  end
end

if clock.gapped or not clock.beat then
  beat(clock_key, clock)
end
if last_element > 6 then
  write('RPUSH', log, unpack(ARGV, 7, last_element))
  write('SPUBLISH', channel, message)
end
if wake == '' then
  write('ZREM', deadlines, game)
else
  write('ZADD', deadlines, wake, game)
end
for extra = 1, extras do
  local key = KEYS[3 + extra]
  local verb, member, score = unpack(ARGV, last_element + 3 * extra - 2, last_element + 3 * extra)
  if verb == 'push' then
    write('RPUSH', key, member)
  elseif verb == 'add' then
    write('ZADD', key, score, member)
  elseif verb == 'remove' or verb == 'remove_if_due' then
    write('ZREM', key, member)
  elseif verb == 'set_item' then
    write('LSET', key, score, member)
  elseif verb == 'set' then
    write('SET', key, member)
  elseif verb == 'set_for' then
    write('SET', key, member, 'PX', score)
  elseif verb == 'beat' then
    write('HSET', key, member, clock.wall .. ' ' .. clock.now)
  end
end
-- The caller's time was right, so it needs no reading.
return false
