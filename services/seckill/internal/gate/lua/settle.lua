-- Copies SQL's truth into Redis: closes claims, shows orders and returns freed units. Safe to repeat and
-- to reorder, as a claim closes once, and an order's record changes only to a higher mark.
-- ARGV: 1 the generation that the claims belong to, or 0 for none; 2 the shoppers' fingerprints; then for
--       each: shopper; the record of an order, or ''; and details, or '' for a live order that only
--       closes its own claim. Details are, with commas between: the id of a claim to close; the letter
--       that its entry becomes; the claim's units that are free; the order's units, if it gave them back;
--       and how many it retired. Units have spaces between them
-- List: 'done', or nothing if the sale is not workable or has been rebuilt since the claims
if not workable or (ARGV[1] ~= '0' and tonumber(ARGV[1]) ~= sale.generation) then return reply() end

local shoppers = shoppers_at(3, 3)
local records, claims = read(STATUS, shoppers), read(CLAIMS, shoppers)
local writes, closed, freed, retired = {}, {}, {}, 0

local function close_claim(shopper, id)
  if not claims[shopper] or sub(claims[shopper], 1, 20) ~= id then return false end
  claims[shopper] = false
  closed[#closed + 1] = shopper
  return true
end

local function free(units)
  for unit in string.gmatch(units, '%d+') do
    freed[#freed + 1] = unit
  end
end

local function follow(shopper, record, news, details)
  if details == '' then
    close_claim(shopper, id_of(news))
    return with_order(record, news) or record
  end

  local claim, outcome, unused, restocked, lost = string.match(details, '^(%w*),(%a?),([%d ]*),([%d ]*),(%d+)$')
  if close_claim(shopper, claim) then
    free(unused)
    if outcome ~= '' and (record == NO_RECORD or (PENDING[state_of(record)] and id_of(record) == claim)) then
      record = restate(record, outcome, claim)
    end
  end
  local newer = news ~= '' and with_order(record, news)
  -- Units go back only on the step out of a state in which Redis had them taken.
  if newer and (close_claim(shopper, id_of(news)) or (LIVE[state_of(record)] and id_of(record) == id_of(news))) then
    free(restocked)
    retired = retired + lost
  end
  return newer or record
end

for i = 3, #ARGV, 3 do
  local shopper = ARGV[i]
  local before = records[shopper] or NO_RECORD
  local record = follow(shopper, before, ARGV[i + 1], ARGV[i + 2])
  if record ~= before then
    records[shopper] = record
    writes[#writes + 1] = shopper
    writes[#writes + 1] = record
  end
end

write('HSET', STATUS, writes)
write('HDEL', CLAIMS, closed)
if #freed > 0 or retired > 0 then
  write('RPUSH', STOCK, freed)
  expire_later(STOCK)
  set({ available = sale.available + #freed, stock = sale.stock - retired })
end
announce(ARGV[2])
return reply({ 'done' })
