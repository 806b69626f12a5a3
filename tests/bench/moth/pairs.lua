-- Walks one unchanged table, 2,000,000 keys in each tick. Seeded runs have Moth's `pairs`, and
-- others the VM's.
return function(size, kind)
  local set, total = {}, 0
  for i = 1, tonumber(size) do
    set[kind == "strings" and "key" .. i or kind == "tables" and {} or i] = i
  end
  local walks = 2000000 / tonumber(size)
  function moth.update()
    local sum = 0
    for _ = 1, walks do
      for _, value in pairs(set) do
        sum = sum + value
      end
    end
    total = total + sum
  end
end
