-- The game keeps its own list, and draws it with moth.gfx.sprite.
local bouncing = require "bouncing"

return function(count)
  local things, image, update = {}, moth.image("dot.png", { filter = "nearest" }), bouncing.new_update()
  for i = 1, tonumber(count) do
    things[i] = bouncing.new_thing(1)
  end
  function moth.update(dt)
    for i = 1, #things do
      update(things[i], dt)
    end
  end
  function moth.draw()
    for i = 1, #things do
      moth.gfx.sprite(image, things[i].x, things[i].y)
    end
  end
end
