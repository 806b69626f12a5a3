local theme = require "theme"

local page = { title = "Tiled maps", caption = "All four orientations. Click on the grass to plant or fell a tree." }

local TREE = 6
local Island = moth.kind { origin_x = 0.5, origin_y = 0.5 }

function Island:clicked()
  local x, y = moth.to_local(self, moth.camera:to_world(moth.input.mouse()))
  -- The map counts from its corner, and this object from the map's middle.
  local column, row = self.map:to_cell(x + self.map.width / 2, y + self.map.height / 2)
  local ground = self.map:tile(self.map:layer("ground"):get(column, row))
  if ground and ground.class == "grass" then
    local props = self.map:layer("props")
    props:set(column, row, props:get(column, row) == 0 and TREE or 0)
  end
end

function page.build(root)
  for i, name in ipairs { "orthogonal", "isometric", "staggered", "hexagonal" } do
    local card = theme.card(root, name, i % 2 == 1 and 20 or 326, i <= 2 and 62 or 198, 294, 124)
    local map = moth.map("maps/" .. name .. ".tmx")
    moth.spawn(Island, { parent = card, map = map, x = 147, y = 54, scale = 92 / map.height })
  end
end

return page
