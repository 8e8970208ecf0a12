-- Applies a change that was worked out from an earlier reading, if the `expected` fields still hold.
-- Credits change by a difference, so calls that are charged meanwhile do not get in its way.

if call('HGET', ACCOUNT, 'version') == ask.fields.version then
  return reply({ 1 })
end
for field, value in pairs(ask.expected) do
  if (call('HGET', ACCOUNT, field) or '') ~= value then
    return reply({ 0 })
  end
end

local monthly, lasting = read_credits()
local balance, change = monthly + lasting, ask.monthly + ask.lasting
local reserved = tonumber(call('HGET', ACCOUNT, 'reserved')) or 0
if monthly + ask.monthly < 0 or lasting + ask.lasting < 0 or (ask.takes and balance + change < reserved) then
  return reply({ 0 })
end
for field, value in pairs(ask.fields) do
  call('HSET', ACCOUNT, field, value)
end
call('HSET', ACCOUNT, 'monthly', int(monthly + ask.monthly), 'lasting', int(lasting + ask.lasting))
call('HSETNX', ACCOUNT, 'reserved', 0)
for _, entry in ipairs(ask.entries) do
  balance = balance + entry.amount
  post(balance, entry.amount, entry.kind, entry.note, '')
end
return reply({ 1 })
