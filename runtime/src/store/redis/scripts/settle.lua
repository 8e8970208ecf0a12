-- Ends a call, or takes its admission back. Sent again, it finds the call's entry in the ledger.

local id = ask.id

-- The call's latest entry. All its entries come after the first `since`.
---@return table|nil
local function latest_entry()
  local ending, found = ',"' .. id .. '"]', nil
  for first = ask.since, call('LLEN', LEDGER) - 1, 500 do
    for _, entry in ipairs(call('LRANGE', LEDGER, first, first + 499)) do
      if string.sub(entry, -#ending) == ending then
        found = cjson.decode(entry)
      end
    end
  end
  return found
end

for position, length in ipairs(ask.windows) do
  if ask.uncounts then
    call('ZREM', KEYS[5 + position], id)
  else
    count_call(KEYS[5 + position], length, id)
  end
end

local lease, settled = read_lease(id), true
if ask.record and (lease or not ask.leased) then
  write_record(KEYS[#KEYS], ask.record)
end
if lease then
  if lease.hold then
    release(id, lease.hold, ask.charge, ask.spends_quotas)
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
  local entry = latest_entry()
  local charged = entry ~= nil and entry[4] == 'charge'
  if ask.charge > 0 then
    settled = charged
  elseif entry and charged then
    -- The charge was written, but the replica never heard so, and withheld the result.
    call('HINCRBY', ACCOUNT, 'lasting', int(-entry[2]))
    local monthly, lasting = read_credits()
    post(monthly + lasting, -entry[2], 'refund', ask.note, id)
    return_quotas(ask.quotas)
    if ask.drops_record then
      call('DEL', KEYS[#KEYS])
    end
  elseif not entry then
    post_unknown(ask.note, id)
  end
end

local monthly, lasting = read_credits()
return reply({ settled and 1 or 0, monthly + lasting })
