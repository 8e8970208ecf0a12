-- Opens, finds or closes an MCP session. Times are milliseconds since 1970.

local RECORDS = KEYS[1] -- A hash: each session's owner, endpoint, handshake and last use.
local BY_USE = KEYS[2] -- A sorted set: the sessions, by their last use.
local BY_OWNER = KEYS[3] -- A sorted set: "owner NUL last use NUL session".

local call, ask = redis.call, cjson.decode(ARGV[1])
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

---@param id string
---@return table|false session
local function read(id)
  local packed = call('HGET', RECORDS, id)
  return packed and cmsgpack.unpack(packed)
end

---@param id string
---@param session table
local function owner_entry(id, session)
  return session.owner .. '\0' .. string.format('%d', session.used) .. '\0' .. id
end

---@param id string
local function remove(id)
  local session = read(id)
  if session then
    call('HDEL', RECORDS, id)
    call('ZREM', BY_USE, id)
    call('ZREM', BY_OWNER, owner_entry(id, session))
  end
end

---@param id string
---@param session table
local function insert(id, session)
  session.used = now
  call('HSET', RECORDS, id, cmsgpack.pack(session))
  call('ZADD', BY_USE, string.format('%d', now), id)
  call('ZADD', BY_OWNER, 0, owner_entry(id, session))
end

if ask.action == 'open' then
  remove(ask.id)
  local first, last = '[' .. ask.owner .. '\0', '(' .. ask.owner .. '\1'
  local idlest = call('ZRANGE', BY_OWNER, first, last, 'BYLEX', 'LIMIT', 0, 1)[1]
  if idlest and call('ZLEXCOUNT', BY_OWNER, first, last) >= ask.most_per_owner then
    remove(string.match(idlest, '%Z+$'))
  end
  for _ = 1, 100 do
    local id, used = unpack(call('ZRANGE', BY_USE, 0, 0, 'WITHSCORES'))
    if not id or (call('ZCARD', BY_USE) < ask.most and now - used <= ask.idle_time) then
      break
    end
    remove(id)
  end
  insert(ask.id, { owner = ask.owner, endpoint = ask.endpoint, handshake = ask.handshake })
  return ask.handshake
end

local session = read(ask.id)
if not session or session.endpoint ~= ask.endpoint or (ask.owner and session.owner ~= ask.owner) then
  return false
end
local idle = now - session.used
if idle > ask.idle_time then
  remove(ask.id)
  return false
elseif ask.action == 'close' then
  remove(ask.id)
elseif idle > math.min(1000, ask.idle_time / 10) then
  -- Not on every request, as each write waits for the disk.
  remove(ask.id)
  insert(ask.id, session)
end
return session.handshake
