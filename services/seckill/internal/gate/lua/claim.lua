-- Pops units for entries, in order, and writes a provisional order for each winner. Safe to repeat: an
-- entry that is settled, has a claim or was replaced by a newer one is skipped.
-- ARGV: 1 whose turn it is, as claim.go has it; 2 the sale's count of admissions up to the last of the
--       entries; 3 the units that they want in all; 4 their shoppers' fingerprints; then for
--       each: shopper, id, and what they ask
-- List: pairs of a shopper and a claim, 'holder', or 'line' and the entry's id. The claims are all that
--       are open, so that those of a worker that died are finished too. A claim is the entry's id,
--       whether it is from the line, the price, and the units, with spaces between. Nothing unless the
--       sale is workable
if not workable then return reply() end

local from_line = ARGV[1] == 'line'
local before_draw = not from_line and sale.draw_at > 0 and sale.drawn == 0
if ARGV[1] == 'newcomers' and sale.lined == 1 and sale.available > 0 and not before_draw then return reply() end
local deal = (from_line and ' 1 ' or ' 0 ') .. text.price .. ' '

local answers, busy = redis.call('HGETALL', CLAIMS), {}
for i = 1, #answers, 2 do
  busy[answers[i]] = true
end

local records = read(STATUS, shoppers_at(5, 3))
local free = ARGV[3] == '0' and {} or redis.call('LRANGE', STOCK, 0, ARGV[3] - 1)
local popped, claims, losers, holders, settled = 0, {}, {}, {}, {}

for i = 5, #ARGV, 3 do
  local shopper, id, ask = ARGV[i], ARGV[i + 1], asks[ARGV[i + 2]]
  local record = records[shopper]
  -- With no record, Redis has lost the mark, and the entry still counts.
  local awaited = from_line or not record or (state_of(record) == 'q' and id_of(record) == id)
  if awaited and not busy[shopper] then
    local price, quantity, at = ask.price, ask.quantity, ask.at
    local fingerprint = sub(ARGV[4], (i - 5) / 3 * 4 + 1, (i - 2) / 3 * 4)
    local answer, loss
    if record and LIVE[state_of(record)] then
      answer = 'holder'
    elseif sale.paused == 1 or at < sale.starts_at or at >= sale.ends_at or price < sale.price or quantity > sale.limit then
      loss = 'c'
    elseif not before_draw and popped + quantity <= #free then
      answer = id .. deal .. (quantity == 1 and free[popped + 1] or table.concat(free, ' ', popped + 1, popped + quantity))
      popped = popped + quantity
      claims[#claims + 1] = shopper
      claims[#claims + 1] = answer
    elseif not from_line and (before_draw or ask.joins) then
      answer = 'line ' .. id
    else
      loss = 's'
    end

    busy[shopper] = true
    if answer then
      answers[#answers + 1] = shopper
      answers[#answers + 1] = answer
      if not from_line then holders[#holders + 1] = fingerprint end
    elseif not from_line then
      losers[#losers + 1] = shopper
      losers[#losers + 1] = restate(record or NO_RECORD, loss, id)
      settled[#settled + 1] = fingerprint
    end
  end
end

write('HSET', STATUS, losers)
if popped > 0 then
  redis.call('LTRIM', STOCK, popped, -1)
  write('HSET', CLAIMS, claims)
  expire_later(CLAIMS)
  set({ available = sale.available - popped })
end
if #holders > 0 then
  redis.call('APPEND', HOLDERS, table.concat(holders))
  expire_later(HOLDERS)
  set({ holders = sale.holders + #holders })
end
if not from_line and #ARGV > 4 then
  set({ claimed = math.max(sale.claimed, math.min(tonumber(ARGV[2]), sale.admitted)), oldest_at = asks[ARGV[#ARGV]].at })
end
-- Otherwise the flag can wait for the script that shows the wins.
if #settled > 0 or (popped > 0 and sale.available == 0) then announce(table.concat(settled)) end
return reply(answers)
