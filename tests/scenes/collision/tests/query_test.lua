local bodies = require "bodies"
local spawn, block, names, query = bodies.spawn, bodies.block, bodies.names, moth.query

test("areas give their bodies in spawn order", function(t)
  block(0, 0, 1000, 10, { layer = "ground" }, { name = "floor" })
  local ball = spawn(20, -3, { radius = 5, sensor = true }, { name = "ball" })
  block(18, -20, 4, 20, nil, { name = "post" })
  t:equal(names(query.point(20, 0)), "floor ball post")
  t:equal(names(query.point(20, 0, "default")), "ball post")
  t:equal(names(query.point(20, 0, { "ground", "unheard of" })), "floor")
  t:equal(names(query.box(22, -20, 10, 20)), "ball")
  t:equal(names(query.circle(28, -9, 4.9)), "")
  t:equal(names(query.circle(28, -9, 5.1)), "ball")
  t:equal(names(query.body(ball)), "floor post")
  local list = { 1, 2, 3, 4 }
  t:ok(query.body(ball, "ground", list) == list)
  t:equal(names(list), "floor")
  moth.destroy(ball)
  t:equal(names(query.point(20, -1)), "post")
end)

test("a ray gives the first hit", function(t)
  spawn(0, 0, { width = 10 })
  local mist = spawn(20, 0, { width = 10, sensor = true })
  block(30, 0, 5, 10, { one_way = true })
  local ball = spawn(50, 0, { radius = 5 })
  local object, x, y, normal_x, normal_y = query.ray(0, 3, 1e9, 3)
  t:ok(object == ball)
  t:near({ x, y, normal_x, normal_y }, { 46, 3, -0.8, 0.6 })
  t:ok(query.ray(0, 3, 100, 3, "default") == mist)
  t:equal({ query.ray(0, 3, 45, 3) }, {})
  t:equal({ query.ray(45, 0, 10, 0) }, {})
  t:equal({ query.ray(7, 7, 7, 7) }, {})
  t:equal({ select(2, query.ray(32, -8, 32, 8)) }, { 32, 0, 0, -1 })
end)

test("a body with no size is its object's rectangle", function(t)
  local wall = moth.spawn { image = "white.png", x = 100, y = 0, width = 40, height = 10, body = moth.body() }
  t:equal(select(2, query.ray(0, 0, 256, 0)), 80)
  wall.scale = 2
  t:step()
  t:equal(select(2, query.ray(0, 0, 256, 0)), 60)
end)

test("a static body moves only when it is teleported", function(t)
  local wall = block(0, 0, 10, 10, nil, { static = true })
  wall.x = 100
  t:step()
  t:equal(#query.point(5, 5), 1)
  moth.teleport(wall)
  t:step()
  t:equal({ #query.point(5, 5), #query.point(105, 5) }, { 0, 1 })
  t:fails(function() moth.move(wall, 1, 0) end, "static")
end)

test("a body can move in its init, under a parent that is still in its own", function(t)
  block(0, 100, 200, 10)
  local Crate = moth.kind { body = moth.body { width = 10 }, init = function(self) moth.move(self, 0, 500) end }
  local crate
  moth.spawn { x = 50, y = 20, init = function(self) crate = moth.spawn(Crate, { parent = self }) end }
  t:equal({ crate.x, crate.y }, { 0, 75 })
end)

test("mistakes are named", function(t)
  local box = spawn(0, 0, { width = 10 })
  for text, action in pairs {
    ['did you mean "width"'] = function() moth.body { widht = 1 } end,
    ["width is 0"] = function() moth.body { width = 0 } end,
    ["radius is NaN"] = function() moth.body { radius = 0 / 0 } end,
    ["not both"] = function() moth.body { radius = 1, width = 1 } end,
    ["mask[2] is 3"] = function() moth.body { mask = { "a", 3 } } end,
    ["mask is a table"] = function() moth.body { mask = { hero = true } } end,
    ["enter is 1"] = function() moth.body { enter = 1 } end,
    ["cannot be changed"] = function() box.body.width = 3 end,
    ["what moth.body returned"] = function() moth.spawn { body = { width = 3 } } end,
    ["dx is NaN"] = function() moth.move(box, 0 / 0, 0) end,
    ["dy is nil"] = function() moth.move(box, 0) end,
    ["has no body"] = function() moth.move(moth.spawn(), 0, 0) end,
    ["a live object"] = function() moth.move(nil, 0, 0) end,
    ["the width is -1"] = function() query.box(0, 0, -1, 1) end,
    ["the list is 1"] = function() query.point(0, 0, nil, 1) end,
    ["read-only"] = function() query.point(0, 0, nil, moth.objects()) end,
  } do
    t:fails(action, text)
  end
  t:fails(function()
    for i = 1, 49 do
      moth.body { layer = "layer " .. i }
    end
  end, "48 layers")
end)

test("absurd places and scales harm nothing", function(t)
  local parent = moth.spawn { scale = 1e300, rotation = 1 }
  local far = spawn(1e308, -1e308, { width = 1e9, enter = function() end, swept = true })
  local child = spawn(1e300, 0, {}, { parent = parent, width = 1e300 })
  far.x = -1e308
  moth.move(far, 1e9, 1e9)
  t:step()
  parent.scale = 0
  moth.move(child, 1, 1)
  t:step()
  t:equal(child.x, 1e300)
end)
