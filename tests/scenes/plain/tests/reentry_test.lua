-- Callbacks that fail, wait or call back into Moth halfway through its work.
local stage = require "stage"
local box, color = stage.box, stage.color

test("an init that fails leaves neither the object nor its children", function(t)
  local Broken = moth.kind {}
  function Broken:init()
    box(0, 0, 9, 9, 0xff0000, { parent = self, static = true })
    error("no")
  end
  t:fails(function() moth.spawn(Broken) end, "no")
  t:step()
  t:equal(#moth.objects(), 0)
end)

test("each init of a long chain may spawn the next link", function(t)
  local Link = moth.kind { left = 900 }
  function Link:init()
    if self.left > 1 then
      moth.spawn(Link, { parent = self, left = self.left - 1 })
    end
  end
  local first = moth.spawn(Link)
  t:equal(#moth.objects(), 900)
  moth.destroy(first)
  t:equal(#moth.objects(), 0)
end)

test("a spawn that fails on a cycle leaves no cycle", function(t)
  local Knot = moth.kind {}
  function Knot:init()
    self.parent = box(0, 0, 9, 9, 0xff0000, { parent = self, layer = 1 })
  end
  t:fails(function() moth.spawn(Knot) end, "cycle")
  t:equal(moth.pick(1, 1), nil)
end)

test("children go with their parent even when its destroyed fails", function(t)
  local root = moth.spawn { destroyed = function() error("no") end }
  local child = box(0, 0, 9, 9, 0xff0000, { parent = root, static = true })
  t:fails(function() moth.destroy(root) end, "no")
  t:step(2)
  t:equal({ moth.alive(child), color(t, 1, 1) }, { false, "000000" })
end)

test("an init that waits does not take over the object that got its slot", function(t)
  local slow = { image = "red.png", x = 100, y = 100, init = function() moth.wait(0.1) end }
  moth.start(function() moth.spawn(slow) end)
  t:step()
  moth.destroy(slow)
  t:step()
  box(0, 0, 9, 9, 0x00ff00)
  t:step(10)
  t:equal({ color(t, 1, 1), color(t, 100, 100) }, { "00ff00", "000000" })
end)

test("a destroyed that waits does not destroy the children of another", function(t)
  local slow = moth.spawn { destroyed = function() moth.wait(0.1) end }
  moth.start(function() moth.destroy(slow) end)
  t:step()
  local child = moth.spawn { parent = moth.spawn {}, static = true }
  t:step(10)
  t:ok(moth.alive(child))
end)

test("a static object may pick in its init, and change after that", function(t)
  local Rock = moth.kind { image = "white.png", width = 8, height = 8, x = 5000 }
  function Rock:init()
    moth.pick(0, 0)
    self.x, self.y, self.layer = 20, 20, 3
  end
  local rock = moth.spawn(Rock, { static = true })
  t:equal(color(t, 20, 20), "ffffff")
  moth.destroy(rock)
  t:equal(color(t, 20, 20), "000000")
end)

test("a teleported static object is read at the end of the tick, whatever is asked before", function(t)
  local rock = box(0, 0, 9, 9, 0xff0000, { static = true })
  function moth.update()
    rock.x = 20
    moth.teleport(rock)
    t:equal(moth.bounds(rock), 20)
    moth.pick(0, 0)
    rock.x = 40
  end
  t:step()
  t:equal(color(t, 41, 1), "ff0000")
end)

test("a static object that has moved to another parent outlives the first", function(t)
  local first, second = moth.spawn {}, moth.spawn {}
  local rock = moth.spawn { parent = first, static = true }
  t:step()
  rock.parent = second
  moth.teleport(rock)
  moth.destroy(first)
  t:step()
  t:ok(moth.alive(rock))
end)

test("a static object that is read between ticks updates once in each", function(t)
  local rock = moth.spawn { static = true, count = 0, update = function(self) self.count = self.count + 1 end }
  moth.teleport(rock)
  moth.bounds(rock)
  t:step()
  t:equal(rock.count, 1)
end)

test("a static object can be teleported by the last destroyed of a tick", function(t)
  local root, rock = moth.spawn {}, box(0, 0, 9, 9, 0xff0000, { static = true })
  local late = moth.spawn {}
  function late.destroyed()
    rock.x = 40
    moth.teleport(rock)
  end
  late.parent = root
  moth.destroy(root)
  t:step(2)
  t:equal(color(t, 41, 1), "ff0000")
end)
