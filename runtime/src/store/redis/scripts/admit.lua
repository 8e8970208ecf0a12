-- Takes all that a call asks for, or nothing. Sent again, it finds what it took and says so.
-- The mode `slot` takes only slots, and `look` takes nothing.

local id = ask.id
local balance, free, entries = ask.balance, ask.free, 0
local obstacles = {}

reclaim()
local lease = ask.lease and read_lease(id)

---@param state 'due'|'repeat'|'refused'|'open'|'waits'|'taken'
local function answer(state)
  return reply({ state, lease and 1 or 0, balance or 0, entries, obstacles })
end

---@param kind 'slot'|'credits'|'quota'|'window'
---@param position integer
---@param figure number
local function obstruct(kind, position, figure)
  obstacles[#obstacles + 1] = { kind, position - 1, figure }
end

if not balance then
  local fields =
    { 'granted_plan', 'starting_granted', 'monthly_granted', 'month_ends_at', 'monthly', 'lasting', 'reserved' }
  local plan, had_starting, had_monthly, month_end, monthly, lasting, reserved =
    unpack(call('HMGET', ACCOUNT, unpack(fields)))
  local grants = ask.grants
  if
    grants
    and (
      plan ~= grants.plan
      or tonumber(had_starting) < grants.starting
      or tonumber(had_monthly) < grants.monthly
      or wall >= tonumber(month_end)
    )
  then
    return answer('due')
  end
  balance = monthly + lasting
  free, entries = math.max(0, balance - reserved), call('LLEN', LEDGER)
end

if lease and (lease.waits or lease.taken) then
  return answer(lease.waits and 'waits' or 'taken')
end
if not ask.lease then
  for position = 1, #ask.windows do
    if call('ZSCORE', KEYS[5 + position], id) then
      return answer('taken')
    end
  end
end

if ask.repeats and read_record(KEYS[#KEYS]) then
  return answer('repeat')
end

local waits = false
for position, slot in ipairs(lease and {} or ask.slots) do
  if (tonumber(call('HGET', LIVE, slot.name)) or 0) >= slot.max then
    if not slot.queues then
      obstruct('slot', position, 0)
      return answer('refused')
    end
    waits = true
  end
end

if ask.credits > free then
  obstruct('credits', 1, free)
end
for position, quota in ipairs(ask.quotas) do
  quota.used, quota.resets_at = running_quota(quota)
  if quota.limit and quota.used >= quota.limit then
    obstruct('quota', position, quota.resets_at)
  end
end
-- Each window says whether it tests and counts a call with no credits, and one with some.
local funds = balance > 0 and 2 or 1
for position, window in ipairs(ask.windows) do
  local key, latest = KEYS[5 + position], steady + window.length
  local leaves_at = window.tests[funds] and nth_latest_call(key, window.calls)
  if leaves_at and leaves_at > latest then
    -- The clock has stepped back, which must not jam the window.
    for _, member in ipairs(call('ZRANGE', key, int(latest), '+inf', 'BYSCORE')) do
      call('ZADD', key, int(latest), member)
    end
    leaves_at = latest
  end
  if leaves_at and leaves_at > steady then
    obstruct('window', position, leaves_at - steady)
  end
end
if #obstacles > 0 then
  return answer('refused')
elseif ask.mode == 'look' then
  return answer('open')
end

if ask.lease and not lease then
  lease = { caps = {} }
  call('ZADD', EXPIRY, int(now + ask.lease), id)
  for _, slot in ipairs(ask.slots) do
    if slot.lane then
      lease.lane, lease.max = slot.name, slot.max
    else
      lease.caps[#lease.caps + 1] = slot.name
    end
    if slot.lane and waits then
      lease.waits = slot.name .. '\0' .. int(now) .. '\0' .. id
      call('ZADD', QUEUE, 0, lease.waits)
    else
      call('HINCRBY', LIVE, slot.name, 1)
    end
  end
end

local takes = ask.mode == 'take' and not waits
if takes then
  for position, window in ipairs(ask.windows) do
    if window.counts[funds] then
      count_call(KEYS[5 + position], window.length, id)
    end
  end
  if ask.credits > 0 or #ask.quotas > 0 then
    ---@cast lease table
    lease.hold = { credits = ask.credits, note = ask.note, quotas = {} }
    call('HINCRBY', ACCOUNT, 'reserved', int(ask.credits))
    for position, quota in ipairs(ask.quotas) do
      call('HSET', ACCOUNT, 'used:' .. quota.name, int(quota.used + 1), 'resets:' .. quota.name, int(quota.resets_at))
      lease.hold.quotas[position] = { name = quota.name, resets_at = quota.resets_at }
    end
  end
end
if lease then
  lease.taken = takes
  write_lease(id, lease)
end
return answer(takes and 'taken' or waits and 'waits' or 'open')
