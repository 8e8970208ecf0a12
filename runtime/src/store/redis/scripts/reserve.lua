-- Raises a running call's reservation if the account has the credits, and says how many the call could have.

local lease = read_lease(ask.id)
if not (lease and lease.hold) then
  return reply({ false })
end
local monthly, lasting = read_credits()
local available = lease.hold.credits + math.max(0, monthly + lasting - call('HGET', ACCOUNT, 'reserved'))
if ask.credits > lease.hold.credits and ask.credits <= available then
  call('HINCRBY', ACCOUNT, 'reserved', int(ask.credits - lease.hold.credits))
  lease.hold.credits = ask.credits
  write_lease(ask.id, lease)
end
return reply({ available })
