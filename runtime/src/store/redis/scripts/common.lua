-- The start of every script on one partition: an account, or the limits that span accounts.
-- Scripts compare and count. What to ask of them, and what a refusal says, is decided in Rust.
-- Times are microseconds since 1970. After these five keys come those of rate windows, and then a record's.

local ACCOUNT = KEYS[1] -- A hash: the account, and the use of its quotas.
local LIVE = KEYS[2] -- A hash: each running call's lease, and how many calls each slot holds.
local EXPIRY = KEYS[3] -- A sorted set: the leases, by when they lapse.
local QUEUE = KEYS[4] -- A sorted set: "lane NUL time NUL call" for each waiting call.
local LEDGER = KEYS[5] -- A list: [balance, amount, time, kind, subject, token, {more}?, call], as JSON.

local call = redis.call
local ask, channel = cjson.decode(ARGV[1]), ARGV[2]

-- Leases always count by `now`. A test's clock may stand in for the other two.
local time = call('TIME')
local now = time[1] * 1000000 + time[2]
local wall, steady = tonumber(ARGV[3]) or now, tonumber(ARGV[4]) or now

-- The waiting calls that this script has given a slot.
local woken = {}

---@param result table
local function reply(result)
  return { wall, woken, result }
end

-- Lua itself would print a large number with an exponent.
---@param number number
local function int(number)
  return string.format('%d', number)
end

---@return number monthly, number lasting
local function read_credits()
  local credits = call('HMGET', ACCOUNT, 'monthly', 'lasting')
  return tonumber(credits[1]) or 0, tonumber(credits[2]) or 0
end

---@param balance number
---@param amount number
---@param kind string
---@param note string the subject and the token as two JSON values, and perhaps an object with more
---@param id string
local function post(balance, amount, kind, note, id)
  local entry = string.format('[%d,%d,%d,"%s",', balance, amount, wall, kind)
  call('RPUSH', LEDGER, entry .. note .. ',"' .. id .. '"]')
end

---@param note string
---@param id string
local function post_unknown(note, id)
  local monthly, lasting = read_credits()
  post(monthly + lasting, 0, 'unknown', note, id)
end

---@param name string
---@return number used, number resets_at
local function read_quota(name)
  local tally = call('HMGET', ACCOUNT, 'used:' .. name, 'resets:' .. name)
  return tonumber(tally[1]) or 0, tonumber(tally[2]) or 0
end

-- The use of a quota in its running period. `ends` are the ends of the periods around now. A count that
-- ends after `latest` is of a longer period, which the catalog had before an edit.
---@param quota table
---@return number used, number resets_at
local function running_quota(quota)
  local used, resets_at = read_quota(quota.name)
  for _, period_end in ipairs(quota.ends) do
    if period_end > wall then
      if resets_at > wall and resets_at <= math.max(period_end, quota.latest) then
        return used, resets_at
      end
      return 0, period_end
    end
  end
  error('the clock of Redis has jumped')
end

---@param key string
---@param n integer
---@return number|nil leaves_at when the nth latest call leaves a window
local function nth_latest_call(key, n)
  return tonumber(call('ZRANGE', key, -n, -n, 'WITHSCORES')[2])
end

---@param key string
---@param length number
---@param id string
local function count_call(key, length, id)
  call('ZREMRANGEBYSCORE', key, '-inf', int(steady))
  call('ZADD', key, 'NX', int(steady + length), id)
  -- A test's clock may stand still while real time passes.
  call('PEXPIRE', key, int(length / 1000 + (ARGV[3] and 3600000 or 1000)))
end

---@param id string
---@return table|false lease
local function read_lease(id)
  local packed = call('HGET', LIVE, id)
  return packed and cmsgpack.unpack(packed)
end

---@param id string
---@param lease table
local function write_lease(id, lease)
  call('HSET', LIVE, id, cmsgpack.pack(lease))
end

-- A unit goes back only to the period that it came from.
---@param quotas table
local function return_quotas(quotas)
  for _, quota in ipairs(quotas) do
    local used, resets_at = read_quota(quota.name)
    if used > 0 and resets_at == quota.resets_at then
      call('HINCRBY', ACCOUNT, 'used:' .. quota.name, -1)
    end
  end
end

-- Frees what a call reserved and charges part of it, first from the credits that would lapse.
---@param id string
---@param hold table
---@param charge number
---@param spends_quotas boolean
---@param units number|nil
local function release(id, hold, charge, spends_quotas, units)
  if hold.credits > 0 then
    call('HINCRBY', ACCOUNT, 'reserved', int(-hold.credits))
  end
  if charge > 0 then
    local monthly, lasting = read_credits()
    charge = math.min(charge, monthly + lasting)
    local lapsing = math.min(charge, monthly)
    call('HSET', ACCOUNT, 'monthly', int(monthly - lapsing), 'lasting', int(lasting - charge + lapsing))
    local more = units and units > 0 and ',{"units":' .. int(units) .. '}' or ''
    post(monthly + lasting - charge, -charge, 'charge', hold.note .. more, id)
  end
  if not spends_quotas then
    return_quotas(hold.quotas)
  end
end

---@param slot string
local function leave_slot(slot)
  if call('HINCRBY', LIVE, slot, -1) <= 0 then
    call('HDEL', LIVE, slot)
  end
end

-- The slot passes straight to the first in the queue, so no newcomer can take it.
---@param lane string
local function leave_lane(lane)
  local first = call('ZRANGE', QUEUE, '[' .. lane .. '\0', '(' .. lane .. '\1', 'BYLEX', 'LIMIT', 0, 1)[1]
  if not first then
    return leave_slot(lane)
  end
  local id = string.match(first, '%Z+$')
  local lease = read_lease(id) --[[@as table]]
  if lease.max and tonumber(call('HGET', LIVE, lane)) > lease.max then
    -- An edit of the catalog has lowered the limit below the calls that run.
    return leave_slot(lane)
  end
  lease.waits = nil
  write_lease(id, lease)
  call('ZREM', QUEUE, first)
  call('PUBLISH', channel, 'turn ' .. id)
  woken[#woken + 1] = id
end

-- Ends a lease, and frees its slots.
---@param id string
---@param lease table
local function vacate(id, lease)
  call('HDEL', LIVE, id)
  call('ZREM', EXPIRY, id)
  for _, cap in ipairs(lease.caps) do
    leave_slot(cap)
  end
  if lease.waits then
    call('ZREM', QUEUE, lease.waits)
  elseif lease.lane then
    leave_lane(lease.lane)
  end
end

-- Gives back what the calls of a dead replica held.
local function reclaim()
  for _, id in ipairs(call('ZRANGE', EXPIRY, '-inf', int(now), 'BYSCORE', 'LIMIT', 0, 1000)) do
    local lease = read_lease(id) --[[@as table]]
    if lease.hold then
      release(id, lease.hold, 0, false)
      post_unknown(lease.hold.note, id)
    end
    vacate(id, lease)
  end
end

---@param key string
---@return string|false value
local function read_record(key)
  local record = call('HMGET', key, 'value', 'expires_at')
  return (tonumber(record[2]) or 0) > wall and record[1]
end

---@param key string
---@param update { value: string|false, lifetime: number }
local function write_record(key, update)
  if update.value then
    call('HSET', key, 'value', update.value, 'expires_at', int(wall + update.lifetime))
    call('PEXPIRE', key, int(math.ceil(update.lifetime / 1000)))
  else
    call('DEL', key)
  end
end
