-- Ends a call, or takes its admission back. Sent again, it finds the call's entry in the ledger.

local id = ask.id

-- The call's latest entry, and its index. All its entries come after the first `since`.
---@return table|nil entry, integer index
local function latest_entry()
  local ending, found, index = ',"' .. id .. '"]', nil, 0
  for first = ask.since, call('LLEN', LEDGER) - 1, 500 do
    for position, entry in ipairs(call('LRANGE', LEDGER, first, first + 499)) do
      if string.sub(entry, -#ending) == ending then
        found, index = cjson.decode(entry), first + position - 1
      end
    end
  end
  return found, index
end

for position, length in ipairs(ask.windows) do
  if ask.uncounts then
    call('ZREM', KEYS[5 + position], id)
  else
    count_call(KEYS[5 + position], length, id)
  end
end

local lease, settled = read_lease(id), true
local is_own = not ask.expected or read_record(KEYS[#KEYS]) == ask.expected
-- A result that was to be paid for is kept only with its charge.
if ask.record and is_own and (lease or ask.charge == 0) then
  write_record(KEYS[#KEYS], ask.record)
end
if lease then
  settled = is_own
  if lease.hold then
    release(id, lease.hold, is_own and ask.charge or 0, is_own and ask.spends_quotas, ask.units)
  end
  if ask.unknown then
    post_unknown(ask.note, id)
  end
  if ask.keeps_slots then
    lease.taken, lease.hold = false, nil
    write_lease(id, lease)
  else
    vacate(id, lease)
  end
elseif ask.charge > 0 or ask.unknown then
  local entry, index = latest_entry()
  local charged = entry ~= nil and entry[4] == 'charge'
  if ask.charge > 0 then
    settled = charged
  elseif entry and charged then
    -- The charge was written, but the replica never heard so, and withheld the result.
    if call('HSETNX', ACCOUNT, 'refunded:#' .. int(index), 1) == 1 then
      call('HINCRBY', ACCOUNT, 'lasting', int(-entry[2]))
      local monthly, lasting = read_credits()
      post(monthly + lasting, -entry[2], 'refund', ask.note .. ',{"index":' .. int(index) .. '}', id)
      return_quotas(ask.quotas)
    end
  elseif not entry then
    post_unknown(ask.note, id)
  end
end

local monthly, lasting = read_credits()
return reply({ settled and 1 or 0, monthly + lasting })
