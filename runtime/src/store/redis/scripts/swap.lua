-- Sets a key to the second argument if it still holds the first. A key that is missing holds ''.

if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then
  return 0
end
redis.call('SET', KEYS[1], ARGV[2])
return 1
