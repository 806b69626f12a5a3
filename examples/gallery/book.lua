-- Shows one page at a time, under its heading and above a row of buttons.
local theme = require "theme"

local book = {
  names = {
    "welcome", "animation", "text", "tiled", "ldtk", "particles", "shapes", "panels", "canvases", "pixels", "mipmaps",
  },
}

local FRONT = 100
moth.layer(FRONT, { screen = true })

-- A width and a height without a picture make an area that moth.pick finds.
local Dot = moth.kind { y = 342, width = 16, height = 28 }
local Arrow = moth.kind { y = 342, width = 48, height = 32 }

function Dot:draw()
  local is_open = self.name == book.names[book.number]
  moth.gfx.circle(0, 0, is_open and 4 or 2.5, { color = is_open and theme.gold or theme.violet })
end

function Dot:clicked()
  book.open(self.name)
end

function Arrow:draw()
  local points = { -3 * self.step, -6, 3 * self.step, 0, -3 * self.step, 6 }
  moth.gfx.line(points, { width = 2.5, join = "round", cap = "round", color = theme.cream })
end

function Arrow:clicked()
  book.turn(self.step)
end

local function add_frame(root, page)
  local frame = moth.spawn { parent = root, layer = FRONT }
  moth.spawn { parent = frame, text = page.title, font = theme.heading, color = theme.cream, x = 20, y = 10 }
  moth.spawn { parent = frame, text = page.caption, font = theme.small, color = theme.dim, x = 20, y = 38 }
  for number, name in ipairs(book.names) do
    moth.spawn(Dot, { parent = frame, name = name, x = 320 + 16 * (number - (#book.names + 1) / 2) })
  end
  moth.spawn(Arrow, { parent = frame, step = -1, x = 204 })
  moth.spawn(Arrow, { parent = frame, step = 1, x = 436 })
end

local function show(number)
  -- All of a page descends from one root, so this ends its timers and particles too.
  if book.root then
    moth.destroy(book.root)
  end
  moth.camera.x, moth.camera.y, moth.camera.bounds = moth.width / 2, moth.height / 2, nil
  moth.teleport(moth.camera)

  local page = require("pages." .. book.names[number])
  book.number, book.root = number, moth.spawn {}
  page.build(book.root)
  add_frame(book.root, page)
end

function book.open(name)
  for number, each in ipairs(book.names) do
    if each == name then
      return show(number)
    end
  end
  error(("there is no page %q; the pages are %s"):format(name, table.concat(book.names, ", ")))
end

function book.turn(step)
  show((book.number - 1 + step) % #book.names + 1)
end

return book
