-- Reads the use of the slots, windows and quotas that are named.

reclaim()
local slots, windows, quotas = {}, {}, {}
for position, slot in ipairs(ask.slots) do
  slots[position] = tonumber(call('HGET', LIVE, slot.name)) or 0
end
for position, window in ipairs(ask.windows) do
  local key = KEYS[5 + position]
  local used = call('ZCOUNT', key, '(' .. int(steady), '+inf')
  local leaves_at = used > 0 and nth_latest_call(key, math.min(used, window.calls)) or steady
  windows[position] = { used, wall + (leaves_at - steady) }
end
for position, quota in ipairs(ask.quotas) do
  quotas[position] = { running_quota(quota) }
end
return reply({ slots, windows, quotas })
