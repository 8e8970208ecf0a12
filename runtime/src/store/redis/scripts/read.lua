-- Reads these fields of the account, once it holds nothing for a dead replica.

reclaim()
return reply(call('HMGET', ACCOUNT, unpack(ask)))
