-- Gives ids to the entries of an account that have none yet, as one run: [account, index, id, count].

local RUNS = KEYS[1] -- A sorted set: all runs, by their last id.
local OWN_RUNS = KEYS[2] -- A sorted set: the account's runs, by their last index.

local call, account, length = redis.call, ARGV[1], tonumber(ARGV[2]) or 0

---@param key string
---@return number|nil score
local function highest(key)
  return tonumber(call('ZRANGE', key, -1, -1, 'WITHSCORES')[2])
end

local index, id = (highest(OWN_RUNS) or -1) + 1, (highest(RUNS) or 0) + 1
local count = length - index
if count > 0 then
  local run = string.format('[%s,%d,%d,%d]', account, index, id, count)
  call('ZADD', RUNS, string.format('%d', id + count - 1), run)
  call('ZADD', OWN_RUNS, string.format('%d', length - 1), run)
end
return 1
