-- Reads a part of the holder filter, together with the generation that it belongs to.
-- ARGV: 1 the first byte, 2 the last
-- List: the bytes, unless the sale is not loaded
if not loaded then return reply() end
return reply({ redis.call('GETRANGE', HOLDERS, ARGV[1], ARGV[2]) })
