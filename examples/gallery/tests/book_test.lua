local function open_page()
  local book = require "book"
  return book.names[book.number]
end

local function first_with(field)
  for _, object in ipairs(moth.objects()) do
    if object[field] then
      return object
    end
  end
end

test("keys, arrows and dots turn the pages", function(t)
  t:tap("right")
  t:equal(open_page(), "animation")
  t:click(436, 342)
  t:equal(open_page(), "text")
  t:click(204, 342)
  t:tap("left")
  t:tap("left")
  t:equal(open_page(), "mipmaps")
  t:click(320, 342)
  t:equal(open_page(), "particles")
end)

test("a tour leaves nothing behind", function(t)
  t:restart { "mipmaps" }
  local count, picture = #moth.objects(), t:picture()
  for _ = 1, #require("book").names do
    t:step(20)
    require("book").turn(1)
  end
  t:equal(#moth.objects(), count)
  t:ok(t:picture() == picture)
end)

test("a click on any island fells what stands in its middle, and another plants a tree", function(t)
  t:restart { "tiled" }
  local islands = 0
  for _, object in ipairs(moth.objects()) do
    local map = object.map
    if map then
      local column, row = math.floor(map.columns / 2), math.floor(map.rows / 2)
      local x, y = map:to_pixel(column, row)
      x, y = moth.to_world(object, x - map.width / 2, y - map.height / 2)
      t:click(x, y)
      t:equal(map:layer("props"):get(column, row), 0)
      t:click(x, y)
      t:equal(map:layer("props"):get(column, row), 6)
      islands = islands + 1
    end
  end
  t:equal(islands, 4)
end)

test("a click on a card makes a burst, which removes itself", function(t)
  t:restart { "particles" }
  local count = #moth.objects()
  t:click(240, 260)
  t:equal(moth.particles.count(moth.objects()[count + 1]), 50)
  t:step(60)
  t:equal(#moth.objects(), count)
end)

test("the wheel scrolls the list to its end", function(t)
  t:restart { "panels" }
  t:wheel(0, -20)
  t:step(60)
  t:near(first_with("scroll").y, 196 - 12 * 32, 0.1)
end)
