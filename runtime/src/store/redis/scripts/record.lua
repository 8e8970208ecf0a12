-- Reads a record, and applies `update` if it has the expected value.

local record = call('HMGET', KEYS[6], 'value', 'expires_at')
local value = (tonumber(record[2]) or 0) > wall and record[1]
if ask.update and value == ask.expected then
  write_record(KEYS[6], ask.update)
end
return reply({ value })
