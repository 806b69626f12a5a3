local stage = require "stage"
local box = stage.box

local function left_at(t, between)
  local place = stage.place_of(t, 0xff0000, { between = between })
  return place and place[1]
end

test("position and scale are drawn between the last two ticks", function(t)
  local object = box(10, 0, 4, 4, 0xff0000)
  t:step()
  function object.update()
    object.x, object.scale_y = 50, 3
  end
  t:step()
  t:equal({ left_at(t, 0), left_at(t, 0.25), left_at(t, 1) }, { 10, 20, 50 })
  t:equal(stage.place_of(t, 0xff0000, { between = 0.5 }), { 30, 0, 4, 8 })
  t:step()
  t:equal(left_at(t, 0.25), 50)
end)

test("rotation goes the short way round", function(t)
  local object = box(80, 60, 30, 2, 0xff0000, { rotation = math.pi - 0.5 })
  function object.update()
    object.rotation = 0.5 - math.pi
  end
  t:step()
  t:equal(stage.place_of(t, 0xff0000, { between = 0.5 }), { 50, 58, 30, 2 })
end)

local jumps = {
  ["a teleport"] = function(object) moth.teleport(object) end,
  ["a teleport of its parent"] = function(object) moth.teleport(object.parent) end,
  ["becoming visible"] = function(object) object.visible = true end,
  ["its parent becoming visible"] = function(object) object.parent.visible = true end,
  ["a new parent"] = function(object) object.parent = moth.spawn {} end,
  ["a flip"] = function(object) object.scale_y = -1 end,
  ["interpolate = false on its parent"] = function(object) object.parent.interpolate = false end,
}
for name, jump in pairs(jumps) do
  test("an object is never seen on its way after " .. name, function(t)
    local parent = moth.spawn { visible = name ~= "its parent becoming visible" }
    local object = box(10, 50, 4, 4, 0xff0000, { parent = parent, visible = name ~= "becoming visible" })
    t:step()
    function moth.update()
      jump(object)
      object.x = 100
    end
    t:step()
    t:equal({ left_at(t, 0), left_at(t, 0.5) }, { 100, 100 })
    function moth.update()
      object.x, object.parent.interpolate = 120, true
    end
    t:step()
    t:equal(left_at(t, 0.5), 110)
  end)
end

test("a new object does not fly in, even from the slot of an old one", function(t)
  moth.destroy(box(10, 0, 4, 4, 0xff0000))
  t:step()
  function moth.update()
    box(50, 0, 4, 4, 0xff0000).x = 100
  end
  t:step()
  t:equal({ left_at(t, 0), left_at(t, 0.5) }, { 100, 100 })
end)

test("a child of a static parent is interpolated", function(t)
  local object = box(10, 0, 4, 4, 0xff0000, { parent = moth.spawn { static = true } })
  function object.update()
    object.x = object.x + 20
  end
  t:step(2)
  t:equal(left_at(t, 0.5), 40)
end)

test("the camera is interpolated, unless it is teleported", function(t)
  box(100, 0, 4, 4, 0xff0000)
  function moth.update()
    moth.camera.x = moth.camera.x + 20
    if moth.camera.x == 120 then
      moth.teleport(moth.camera)
    end
  end
  t:step()
  t:equal(left_at(t, 0.5), 90)
  t:step()
  t:equal(left_at(t, 0.5), 60)
end)

test("a draw method moves with its object", function(t)
  local object = moth.spawn { x = 14, y = 10 }
  function object.update()
    object.x = 54
  end
  function object.draw()
    moth.gfx.sprite("red.png", 0, 0)
  end
  t:step()
  t:equal(left_at(t, 0.5), 30)
end)
