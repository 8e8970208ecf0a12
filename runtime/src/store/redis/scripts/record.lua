-- Reads a record, and applies `update` if it has the expected value.

local value = read_record(KEYS[6])
if ask.update and value == ask.expected then
  write_record(KEYS[6], ask.update)
end
return reply({ value })
