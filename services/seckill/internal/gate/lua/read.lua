-- Reads shoppers' records.
-- ARGV: the shoppers
-- List: a record for each, unless the sale is not loaded
if not loaded then return reply() end

local found, records = read(STATUS, 1, 1), {}
for i, shopper in ipairs(ARGV) do
  records[i] = found[shopper] or NO_RECORD
end
return reply(records)
