-- Extends a call's lease, and says whether the call is still in a queue.

call('ZADD', EXPIRY, 'XX', int(now + ask.lease), ask.id)
reclaim()
local lease = read_lease(ask.id)
return reply({ lease and lease.waits and 1 or 0 })
