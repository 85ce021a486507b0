-- Puts terms into force if they are newer, and says whether the caller should queue a check. Of the
-- nodes that ask at one time, only one is told to.
-- ARGV: 1 when to, as sync.go has it; 2 how long a publish may take; 3 the encoded terms; 4 their version;
--       then the names and values of the terms that the scripts need
-- List: 'check', or nothing
local changed = tonumber(ARGV[4]) > sale.terms_version
if ARGV[1] == 'never' and sale.terms_version == 0 then return reply() end

if changed then
  local terms = { terms = ARGV[3], terms_version = tonumber(ARGV[4]) }
  for i = 5, #ARGV, 2 do
    terms[ARGV[i]] = tonumber(ARGV[i + 1])
  end
  set(terms)
  for _, key in ipairs(KEYS) do
    expire_later(key)
  end
  if loaded and now < sale.keep_until then announce('') end
end

local function pause_between_checks()
  if ARGV[1] == 'always' or changed then return 0 end
  if not workable or (sale.drawn == 0 and sale.draw_at > 0 and now >= sale.draw_at) then return 900 end
  -- Only a check shows that a mark's message will never come, or confirms a drift.
  if sale.admitted_at + ARGV[2] >= sale.drained_at or sale.drift ~= 0 then return 1900 end
  -- The last check failed, or has yet to be done.
  if sale.drained_at < sale.check_queued_at then return 1900 end
  if now >= sale.starts_at and now < sale.ends_at then return 15000 end
  return 300000
end

if ARGV[1] == 'never' or ARGV[1] == 'loading' or now >= sale.keep_until then return reply() end
if math.abs(now - sale.check_queued_at) < pause_between_checks() then return reply() end

-- Each check gets a time of its own, by which its sender can wait for it.
set({ check_queued_at = math.abs(now - sale.check_queued_at) < 100 and math.max(now, sale.check_queued_at + 1) or now })
now = sale.check_queued_at
return reply({ 'check' })
