-- Marks entries as queued, for the caller to publish. Safe to repeat: a shopper who is queued already
-- keeps their entry's id, and it is published again in case the first message was lost.
-- ARGV: 1 the largest backlog, 2 how long a publish may take, 3 the most wins, 4 whether the shoppers
--       are known to have addresses; then for each entry: shopper, new id, and what they ask
-- List: for each entry a record, or '!' and the code of a refusal; nothing if the sale is not loaded
if not loaded then return reply() end

local max_backlog, grace, max_wins = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local needs_address = sale.auto == 1 and ARGV[4] == '0'
local REFUNDED = { D = true, R = true }

local function refusal(record, ask)
  if now >= sale.ends_at then return 'ended' end
  if now < sale.starts_at then return 'not_started' end
  if sale.paused == 1 then return 'paused' end
  if record ~= NO_RECORD and attempt_of(record) >= max_wins then return 'limit_reached' end
  if ask.price ~= sale.price then return 'price_changed' end
  if ask.quantity > sale.limit then return 'invalid_request' end
  if sale.available == 0 and not ask.joins and (sale.draw_at == 0 or sale.drawn == 1) then return 'sold_out' end
  if needs_address then return 'address_required' end
end

local records, answers, writes = read(STATUS, shoppers_at(5, 3)), {}, {}
local admitted, stamp = sale.admitted, string.format('%d', now)
for i = 5, #ARGV, 3 do
  local shopper = ARGV[i]
  local record = records[shopper] or NO_RECORD
  local state, id, refused = state_of(record), nil, nil
  if state == 'q' and tonumber(string.sub(record, 28)) + grace >= sale.drained_at then
    id = id_of(record)
  elseif not (LIVE[state] or REFUNDED[state] or state == 'w') then
    id, refused = ARGV[i + 1], refusal(record, asks[ARGV[i + 2]])
  end
  if id and not refused and admitted - sale.claimed >= max_backlog then refused = 'busy' end

  if id and not refused then
    record = 'q' .. mark_of(record) .. id .. stamp
    records[shopper], admitted = record, admitted + 1
    writes[#writes + 1] = shopper
    writes[#writes + 1] = record
  end
  answers[#answers + 1] = refused and '!' .. refused or record
end

if #writes > 0 then
  write('HSET', STATUS, writes)
  set({ oldest_at = sale.admitted == sale.claimed and now or sale.oldest_at, admitted = admitted, admitted_at = now })
end
return reply(answers)
