-- LÖVE's side of the scripted scenes: love . SCENE FRAMES OUT.png COUNT [KINDS]
-- Prints, for each frame, the milliseconds spent in the game's code and in handing sprites over.
-- Nothing is rasterised in that time: the scissor is empty, except in the last frame.
local bouncing = require "bouncing"

local scenes = {}

-- A SpriteBatch that is filled again each frame is LÖVE's fast way.
function scenes.objects(image, count, kind_count)
  local classes, things, batch = {}, {}, love.graphics.newSpriteBatch(image, count, "stream")
  for i = 1, kind_count do
    classes[i] = { __index = { update = bouncing.new_update() } }
  end
  for i = 1, count do
    local thing, kind = bouncing.new_thing(kind_count)
    things[i] = setmetatable(thing, classes[kind])
  end
  return function()
    for i = 1, count do
      things[i]:update(1 / 60)
    end
    batch:clear()
    for i = 1, count do
      batch:add(things[i].x - 2, things[i].y - 2)
    end
    batch:flush()
  end, function()
    love.graphics.draw(batch)
  end
end

function scenes.calls(image, count)
  local things, update = {}, bouncing.new_update()
  for i = 1, count do
    things[i] = bouncing.new_thing(1)
  end
  local function draw()
    for i = 1, count do
      love.graphics.draw(image, things[i].x - 2, things[i].y - 2)
    end
  end
  return function()
    for i = 1, count do
      update(things[i], 1 / 60)
    end
    draw()
  end, draw
end

function scenes.text(_, glyphs, path)
  local frames, frame = require "wording"(glyphs, 60), 0
  love.graphics.setFont(love.graphics.newFont(path, path:find "%.ttf$" and 12 or "letters.png"))
  local function draw()
    for _, line in ipairs(frames[frame]) do
      love.graphics.print(line.text, line.x, line.y)
    end
  end
  return function()
    frame = frame + 1
    draw()
    love.graphics.flushBatch()
  end, draw
end

function scenes.particles(image, count)
  local system = love.graphics.newParticleSystem(image, count)
  system:setPosition(640, 360)
  system:setEmissionArea("uniform", 600, 320)
  system:setParticleLifetime(10, 20)
  system:setSpread(2 * math.pi)
  system:setSpeed(10, 40)
  system:setLinearAcceleration(0, 30)
  system:setColors(1, 1, 1, 1, 1, 0, 0, 0)
  system:emit(count)
  local function draw()
    love.graphics.draw(system)
  end
  return function()
    system:update(1 / 60)
    draw()
  end, draw
end

function scenes.shapes(_, count, name)
  local graphics = love.graphics
  -- LÖVE fills only convex polygons, so a game cuts the others up beforehand.
  local triangles = love.math.triangulate(-14, -5, 2, -5, 2, -12, 15, 0, 2, 12, 2, 5, -14, 5)
  local function arrow(x, y, rotation)
    graphics.push()
    graphics.translate(x, y)
    if rotation then
      graphics.rotate(rotation)
    end
    for _, triangle in ipairs(triangles) do
      graphics.polygon("fill", triangle)
    end
    graphics.pop()
  end
  local shapes = {
    polygons = function(x, y)
      arrow(x, y)
    end,
    spinning = arrow,
    frames = function(x, y, n)
      graphics.rectangle("line", x, y, 20 + n % 53, 14 + n % 31)
    end,
    rims = function(x, y, n)
      graphics.rectangle("line", x, y, 20 + n % 53, 18 + n % 31, 9)
    end,
    growing = function(x, y, n)
      graphics.rectangle("fill", x, y, 3 + n % 97, 2 + n % 61)
    end,
    morphing = function(x, y, n)
      graphics.rectangle("fill", x, y, 20 + n % 83, 14 + n % 47, 2 + n % 11)
    end,
    rects = function(x, y)
      graphics.rectangle("fill", x, y, 37, 21)
    end,
    rounded = function(x, y)
      graphics.rectangle("fill", x, y, 37, 21, 6)
    end,
    circles = function(x, y)
      graphics.circle("fill", x, y, 11)
    end,
    lines = function(x, y)
      graphics.line(x, y, x + 41, y + 17)
    end,
  }
  local function draw()
    for i = 1, count do
      shapes[name](i * 7.3 % 1280, i * 13.7 % 720, i + 0.3)
    end
    graphics.flushBatch()
  end
  return draw, draw
end

function love.run()
  local scene, frames, out, count, kind_count = unpack(arg, 2)
  local image = love.graphics.newImage "dot.png"
  image:setFilter "nearest"
  local step, draw = scenes[scene](image, tonumber(count), tonumber(kind_count) or kind_count)
  love.graphics.setScissor(0, 0, 0, 0)
  for _ = 1, tonumber(frames) do
    local start = love.timer.getTime()
    step()
    print((love.timer.getTime() - start) * 1000)
    love.graphics.present()
  end
  love.graphics.setScissor()
  local canvas = love.graphics.newCanvas(1280, 720)
  canvas:renderTo(function()
    love.graphics.clear(0, 0, 0, 1)
    draw()
  end)
  local file = assert(io.open(out, "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()
  return function()
    return 0
  end
end
