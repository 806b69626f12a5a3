-- Moths around a lantern. Click for thousands more, steer with the arrow keys, scatter them with
-- Space, clear them with C, and zoom with the wheel.
local Flier = require "flier"
local Lantern = require "lantern"

local MOTHS_A_CLICK = 2500
local lantern

local function release(count, x, y, spread)
  for _ = 1, count do
    local angle, distance = 2 * math.pi * math.random(), spread * math.sqrt(math.random())
    moth.spawn(Flier, { lantern = lantern, x = x + distance * math.cos(angle), y = y + distance * math.sin(angle) })
  end
end

function moth.load()
  moth.layer(-1, { screen = true })
  moth.spawn {
    image = moth.image("stars.png", { wrap = "repeat" }),
    layer = -1,
    origin_x = 0,
    origin_y = 0,
    width = moth.width,
    height = moth.height,
  }
  lantern = moth.spawn(Lantern, { x = moth.width / 2, y = moth.height / 2 })
  release(600, lantern.x, lantern.y, 400)
end

function moth.update()
  local mouse_x, mouse_y = moth.input.mouse()
  if moth.input.pressed("add") then
    local x, y = moth.camera:to_world(mouse_x, mouse_y)
    release(MOTHS_A_CLICK, x, y, 60)
  end
  if moth.input.pressed("clear") then
    for _, flier in ipairs(moth.objects(Flier)) do
      moth.destroy(flier)
    end
  end
  local _, wheel = moth.input.wheel()
  if wheel ~= 0 then
    moth.camera:zoom_at(mouse_x, mouse_y, math.max(0.25, math.min(8, moth.camera.zoom * 1.2 ^ wheel)))
  end
  if moth.input.pressed("escape") then
    moth.quit()
  end
  moth.window.title = ("Swarm: %d moths (click for more)"):format(#moth.objects(Flier))
end
