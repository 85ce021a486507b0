-- Reads shoppers' records.
-- ARGV: the shoppers
-- List: a record for each, or nil for one who has none; nothing if the sale is not loaded
if not loaded or #ARGV == 0 then return reply() end
return reply(redis.call('HMGET', STATUS, unpack(ARGV)))
