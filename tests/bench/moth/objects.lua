-- Scripted objects of one kind or many.
local bouncing = require "bouncing"

return function(count, kind_count)
  local kinds, image = {}, moth.image("dot.png", { filter = "nearest" })
  for i = 1, tonumber(kind_count) do
    kinds[i] = moth.kind { image = image, update = bouncing.new_update() }
  end
  for _ = 1, tonumber(count) do
    local thing, kind = bouncing.new_thing(#kinds)
    moth.spawn(kinds[kind], thing)
  end
end
