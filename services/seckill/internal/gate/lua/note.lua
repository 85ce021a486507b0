-- Notes what the worker has found out or finished.
-- ARGV: names and values of the sale's counters
if not workable then return reply() end

local RISING = { drained_at = true, claimed = true }
local changes = {}
for i = 1, #ARGV, 2 do
  local name, value = ARGV[i], tonumber(ARGV[i + 1])
  if name == 'claimed' then value = math.min(value, sale.admitted) end
  changes[name] = RISING[name] and math.max(sale[name], value) or value
end
set(changes)
return reply()
