-- Whatever an object shows, it obeys parents, clips, cameras and the rest in the same way. Each
-- test compares two routes to one picture. The ordinary and the pixel-art game both run them.
local WIDTH, HEIGHT = moth.width, moth.height
local X, Y = WIDTH / 2, HEIGHT / 2

local function lettering(font)
  return { text = { "Wing ", 0xff8000, "tips\nquiver" }, font = font }
end

local function draw_shapes()
  moth.gfx.rect(-14, -12, 30, 20, { radius = 6, color = 0x4080ff })
  moth.gfx.circle(12, 10, 9, { outline = 2 })
  moth.gfx.polygon({ 0, -20, 24, 0, 4, -4, -8, 18 }, { color = 0xff8000 })
end

local function animated_map()
  local tiles = { [1] = { frames = { 1, 5, 5 }, duration = 0.1 } }
  local map = moth.map { columns = 3, rows = 2, tile_width = 16, tilesets = { { image = "tiles.png", tiles = tiles } } }
  map.layers[1]:fill(0, 0, 3, 2, 5)
  map.layers[1]:set(1, 0, 1)
  return map
end

local function sparks(attached)
  return moth.emitter {
    image = "corners.png", attached = attached, seed = 1,
    burst = 12, rate = 60, life = 2, speed = { 30, 90 }, scale = 2,
  }
end

-- Each gives the fields of an object.
local SUBJECTS = {
  ["built-in text"] = function() return lettering(nil) end,
  ["TTF text"] = function() return lettering(moth.font("moth-sans.ttf", 14, { outline = 1, shadow = 2 })) end,
  ["SDF text"] = function() return lettering(moth.font("moth-sans.ttf", 14, { sdf = true })) end,
  map = function() return { map = animated_map() } end,
  particles = function() return { emitter = sparks(false) } end,
  ["attached particles"] = function() return { emitter = sparks(true) } end,
  shapes = function() return { draw = draw_shapes } end,
  ["nine-slice"] = function() return { image = moth.image("tiles.png"):nine_slice(16), width = 70, height = 40 } end,
  animation = function() return { animation = moth.animation(moth.image("tiles.png"):grid(24, 24), { fps = 20 }) } end,
  canvas = function() return { image = moth.pixels(20, 12, function(x, y) return { 1, y / 12, x / 20 } end) } end,
}

local function reset()
  for _, object in ipairs(moth.objects()) do
    moth.destroy(object)
  end
  local camera = moth.camera
  camera.x, camera.y, camera.zoom, camera.rotation = X, Y, 1, 0
end

local function differences(a, b, tolerance)
  local count = 0
  for i = 1, a == b and 0 or #a do
    count = count + (math.abs(a:byte(i) - b:byte(i)) > tolerance and 1 or 0)
  end
  return count
end

local cases = {}

-- `check` gets `spawn(fields)` for the subject, `shot(arrange)` for a scene's picture after
-- 14 ticks, and `same(a, b, [tolerance])`.
local function for_each_subject(name, check)
  local function body(t)
    local blank, wrong = t:picture(), {}
    for subject, make in pairs(SUBJECTS) do
      local function spawn(fields)
        local object = make()
        for key, value in pairs(fields) do
          object[key] = value
        end
        return moth.spawn(object)
      end
      local function shot(arrange, options)
        reset()
        arrange()
        t:step(14)
        return t:picture(options)
      end
      local function same(a, b, tolerance)
        t:ok(a ~= blank, subject .. " shows")
        local count = differences(a, b, tolerance or 3)
        wrong[subject] = count > 0 and count or wrong[subject]
      end
      check(t, spawn, shot, same, subject)
    end
    t:equal(wrong, {})
  end
  cases[#cases + 1] = { name = name, body = body }
end

for_each_subject("a parent gives its transform and alpha", function(_, spawn, shot, same)
  same(shot(function() spawn { x = X, y = Y, rotation = 0.5, scale = 1.5, alpha = 0.5 } end), shot(function()
    spawn { parent = moth.spawn { x = X, y = Y, rotation = 0.5, scale = 1.5, alpha = 0.5 } }
  end))
end)

for_each_subject("a camera that turns and zooms equals an object that does", function(_, spawn, shot, same, subject)
  local angle = subject == "particles" and 0 or 0.5 -- once in the world, they stand upright in it
  same(shot(function() spawn { x = X, y = Y, rotation = -angle, scale = 2 } end), shot(function()
    spawn {}
    moth.camera.x, moth.camera.y, moth.camera.rotation, moth.camera.zoom = 0, 0, angle, 2
  end))
end)

for_each_subject("parallax, screen layers and distance only move the picture", function(_, spawn, shot, same)
  moth.layer(1, { parallax = 0.5 })
  moth.layer(2, { screen = true })
  moth.layer(3, { sort = "y" })
  local expected = shot(function() spawn { x = X, y = Y } end)
  for layer, shift in ipairs { 500000, 0, 1000000 } do
    same(expected, shot(function()
      spawn { x = X + shift, y = Y + shift, layer = layer }
      moth.camera.x, moth.camera.y = X + 1000000, Y + 1000000
    end))
  end
end)

for_each_subject("a static object looks the same at the edges of a turned view", function(_, spawn, shot, same)
  local function ring(static)
    return function()
      local parent = moth.spawn { x = X, y = Y, rotation = 0.25 }
      for i = 1, 12 do
        spawn { parent = parent, x = X * math.cos(i), y = Y * math.sin(i), rotation = i, static = static }
      end
      moth.camera.rotation, moth.camera.zoom = 0.4, 1.2
    end
  end
  same(shot(ring(false)), shot(ring(true)))
end)

for_each_subject("a clip cuts the picture and changes nothing inside", function(t, spawn, shot, same, subject)
  reset()
  local blank = t:picture()
  local whole = shot(function() spawn { x = X, y = Y, rotation = 0.3 } end)
  local rows, left, top, width, height = {}, X - 9, Y - 7, 25, 21
  for y = 0, HEIGHT - 1 do
    local from, to = 3 * y * WIDTH + 1, 3 * (y + 1) * WIDTH
    local first, last = from + 3 * left, from + 3 * (left + width) - 1
    local source = y >= top and y < top + height and whole or blank
    rows[y + 1] = blank:sub(from, first - 1) .. source:sub(first, last) .. blank:sub(last + 1, to)
  end
  same(table.concat(rows), shot(function()
    spawn { parent = moth.spawn { clip = { left, top, width, height } }, x = X, y = Y, rotation = 0.3, layer = 1 }
  end), subject == "shapes" and 16 or nil) -- a cut edge ends on a sixteenth of a pixel
end)

for_each_subject("the world looks the same through a canvas", function(t, spawn, shot, same)
  local direct = shot(function()
    spawn { x = X, y = Y, alpha = 0.75 }
    moth.camera.zoom, moth.camera.rotation = 2, 0.3
  end)
  local canvas = moth.canvas(WIDTH, HEIGHT)
  canvas:draw_world { zoom = 2, rotation = 0.3 }
  reset()
  moth.spawn { image = canvas, x = X, y = Y }
  same(direct, t:picture())
end)

for_each_subject("a paused parent or stopped time holds the picture, between ticks too", function(t, spawn, shot, same)
  for _, pause in ipairs { true, false } do
    local parent
    local before = shot(function()
      parent = moth.spawn {}
      spawn { parent = parent, x = X, y = Y }
    end)
    parent.paused, moth.time_scale = pause, pause and 1 or 0
    same(before, t:picture()) -- which reads the objects, as the end of a tick would
    for _ = 1, 2 do
      t:step(4)
      same(before, t:picture())
      same(before, t:picture { between = 0.25 })
    end
    moth.time_scale = 1
  end
end)

for_each_subject("a frame between ticks shows a moving camera half way", function(t, spawn, shot, same)
  local object
  local expected = shot(function() object = spawn { x = X, y = Y } end)
  object.paused = true
  same(expected, t:picture())
  moth.camera.x = X - 10
  t:step(2)
  moth.camera.x = X + 10
  t:step()
  same(expected, t:picture { between = 0.5 })
end)

for_each_subject("a hidden parent hides it, and it goes on unseen", function(t, spawn, shot, same, subject)
  reset()
  local blank = t:picture()
  local expected = shot(function() spawn { x = X, y = Y } end)
  local parent
  t:ok(blank == shot(function()
    parent = moth.spawn { visible = false }
    spawn { parent = parent, x = X, y = Y }
  end), subject)
  parent.visible = true
  same(expected, t:picture())
end)

for_each_subject("a full flash leaves one colour", function(_, spawn, shot, same, subject)
  if subject ~= "shapes" then
    local picture = shot(function() spawn { x = X, y = Y, flash = 1, flash_color = 0x00ff00 } end)
    same(picture, (picture:gsub(".(.).", "\0%1\0")))
  end
end)

for_each_subject("picking finds it where it is drawn, within its clip", function(t, spawn, _, _, subject)
  if subject:find("particles") or subject == "shapes" then
    return
  end
  reset()
  moth.layer(1, { parallax = 0.5 })
  local parent = moth.spawn { x = X, y = Y, rotation = 0.4, scale = 1.5, layer = 1 }
  local object = spawn { parent = parent, origin_x = 0.5, origin_y = 0.5 }
  moth.camera.x, moth.camera.rotation = X + 100, math.pi / 2
  t:ok(moth.pick(X, Y + 50) == object, subject)
  t:ok(moth.pick(X, Y - 20) == nil, subject)
  parent.clip = { 5, 5, 4, 4 }
  t:ok(moth.pick(X, Y + 50) == nil, subject)
end)

return cases
