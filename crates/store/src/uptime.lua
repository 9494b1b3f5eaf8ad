-- A shard's uptime: Redis's time, less every outage and pause. Pods beat the shard several times a
-- second. The first script to find a longer gap adds it to the outage total, so that this one
-- write credits every game. A shard with nothing to time has no beat, and so no outages.

local OUTAGE_GAP_MS = 1000

local function read_clock(key)
  local time = redis.call('TIME')
  local stored = redis.call('HMGET', key, 'beat', 'outage', 'paused', 'pausing')
  local clock = {
    wall = time[1] * 1000 + math.floor(time[2] / 1000),
    beat = tonumber(stored[1]),
    outage = tonumber(stored[2]) or 0,
    paused = tonumber(stored[3]) or 0,
    pausing = tonumber(stored[4]) or 0,
  }
  local gap = clock.wall - (clock.beat or clock.wall)
  -- A jump of Redis's time, either way, is taken out like an outage.
  clock.gapped = clock.pausing == 0 and math.abs(gap) > OUTAGE_GAP_MS
  if clock.gapped then
    clock.outage = clock.outage + gap
  elseif clock.pausing == 1 then
    clock.paused = clock.paused + gap
  end
  clock.now = clock.wall - clock.outage - clock.paused
  return clock
end

local function beat(key, clock)
  write('HSET', key, 'beat', clock.wall, 'outage', clock.outage, 'paused', clock.paused,
    'pausing', clock.pausing)
end

local function reading(clock)
  return { clock.wall, clock.outage, clock.paused, clock.pausing }
end
