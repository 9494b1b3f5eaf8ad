-- Beats a shard for one pod, and hands it a limited number of each kind of timer that is due. With a
-- limit of 0 it shows the first of each kind, and claims nothing.

local clock_key, deadlines, leases, pods, streams, outbox = unpack(KEYS)
local me, timers = ARGV[1], tonumber(ARGV[2])
local claim_ms, dead_ms = tonumber(ARGV[3]), tonumber(ARGV[4])

-- A pod that is silent for this much of Redis's time may be dead.
local SUSPECT_MS = 750
-- A dead pod's streams are waited for no longer than this.
local GIVE_UP_MS = 10000

local clock = read_clock(clock_key)

local function due(key, until_ms, limit)
  return redis.call('ZRANGE', key, '-inf', until_ms, 'BYSCORE', 'LIMIT', 0, math.max(limit, 1),
    'WITHSCORES')
end

-- While a pod that holds streams may be dead, no deadline after its last beat fires: its players'
-- clocks may turn out to have been held since then.
local horizon, orphans = clock.now, {}
local beats = redis.call('HGETALL', pods)
for index = 1, #beats, 2 do
  local pod = beats[index]
  local wall, now = beats[index + 1]:match('^(%d+) (%d+)$')
  if not wall then
    -- A damaged beat counts as a fresh one, so that the pod is found dead only if it is.
    wall, now = clock.wall, clock.now
    write('HSET', pods, pod, wall .. ' ' .. now)
  end
  local silence = clock.now - tonumber(now)
  if pod == me or clock.wall - tonumber(wall) > SUSPECT_MS then
    local dead = pod ~= me and silence > dead_ms
    local held = redis.call('ZRANGE', streams, '[' .. pod .. ' ', '(' .. pod .. '!', 'BYLEX',
      'LIMIT', 0, dead and math.max(timers, 1) or 1)
    if #held == 0 then
      write('HDEL', pods, pod)
    elseif pod == me then
      write('HSET', pods, me, clock.wall .. ' ' .. clock.now)
    else
      if silence < GIVE_UP_MS then
        horizon = math.min(horizon, tonumber(now))
      end
      if dead and #orphans == 0 then
        for _, stream in ipairs(held) do
          table.insert(orphans, stream)
          table.insert(orphans, now)
        end
      end
    end
  end
end

local games = due(deadlines, horizon, timers)
for index = 1, math.min(#games, 2 * timers), 2 do
  write('ZADD', deadlines, clock.now + claim_ms, games[index])
end
local first = redis.call('ZRANGE', deadlines, 0, 0, 'WITHSCORES')[2]
if first or clock.pausing == 1 then
  beat(clock_key, clock)
elseif clock.beat then
  beat(clock_key, clock)
  write('HDEL', clock_key, 'beat')
end

local upcoming = horizon == clock.now and first or false
return {
  reading(clock),
  upcoming,
  { orphans, due(leases, clock.now, timers), games },
  #due(outbox, clock.wall, 0) > 0 and 1 or 0,
}
