local function first(module, kind)
  return moth.objects(kind and require(module)[kind] or require(module))[1]
end

-- Takes the first item of the menu, and waits for the curtain.
local function confirm(t)
  t:tap("confirm")
  t:step(50)
  return first("hero"), first("level")
end

local function start(t, number)
  moth.save.write("progress", { level = number, best = {}, music = true })
  t:restart()
  return confirm(t)
end

-- Puts the hero at a column, and a number of tiles above the bottom of the map.
local function place(t, hero, column, height)
  hero.x, hero.y, hero.vx, hero.vy, hero.grounded, hero.coyote = column * 16, 256 - height * 16, 0, 0, false, 0
  moth.teleport(hero)
  t:step()
end

local function step_until(t, ready)
  for _ = 1, 600 do
    if ready() then return end
    t:step()
  end
  error("it never happened", 2)
end

local function jump_height(t, hero, ticks_held)
  local ground, top = hero.y, hero.y
  t:hold("jump")
  for tick = 1, 60 do
    t:step()
    top = math.min(top, hero.y)
    if tick == ticks_held then t:release("jump") end
  end
  return ground - top
end

test("a held jump clears three tiles, and a tap not two", function(t)
  local hero = confirm(t)
  t:near(jump_height(t, hero, 40), 54, 5)
  t:near(jump_height(t, hero, 1), 22, 5)
end)

test("a jump works just after a ledge, but not long after", function(t)
  local hero = confirm(t)
  for _, case in ipairs { { late = 4, jumps = true }, { late = 8, jumps = false } } do
    place(t, hero, 44.5, 5)
    t:hold("go_right")
    step_until(t, function() return not hero.grounded end)
    t:step(case.late)
    t:tap("jump")
    t:release("go_right")
    t:equal(hero.vy < 0, case.jumps)
  end
end)

test("a jump is remembered just before landing, but not long before", function(t)
  local hero = confirm(t)
  for _, case in ipairs { { height = 6, jumps = 0 }, { height = 3.2, jumps = 1 } } do
    place(t, hero, 5, case.height)
    t:tap("jump")
    t:step(40)
    t:equal(#t:sounds("sounds/jump.ogg"), case.jumps)
  end
end)

test("the hero keeps to slopes, up and down", function(t)
  local hero = confirm(t)
  place(t, hero, 52.5, 5)
  moth.destroy(moth.objects(require("dangers").Soot)[3])
  for _, way in ipairs { { "go_right", 208 }, { "go_left", 176 } } do
    t:hold(way[1])
    for _ = 1, 110 do
      t:step()
      t:ok(hero.grounded)
    end
    t:release(way[1])
    t:near(hero.y, way[2], 0.01)
  end
end)

test("planks let the hero up, and drop on request", function(t)
  local hero = start(t, 2)
  moth.destroy(first("dangers", "Soot"))
  place(t, hero, 21, 3)
  jump_height(t, hero, 40)
  t:near(hero.y, 160, 0.01)
  t:tap("go_down")
  t:step(30)
  t:near(hero.y, 208, 0.01)
end)

test("a raft carries the hero", function(t)
  local hero, raft = start(t, 2), first("things", "Raft")
  place(t, hero, raft.x / 16, 3.2)
  t:step(10)
  local from, offset = hero.x, hero.x - raft.x
  t:step(60)
  t:ok(hero.x > from + 30)
  t:near(hero.x - raft.x, offset, 1)
end)

test("a soot hurts from the side, and goes out under the hero's feet", function(t)
  local hero, soot = confirm(t), first("dangers", "Soot")
  place(t, hero, soot.x / 16 - 0.4, 3)
  t:equal(hero.hearts, 2)
  place(t, hero, soot.x / 16, 4)
  t:step(10)
  t:ok(not moth.alive(soot) and hero.vy < 0)
  t:equal(hero.hearts, 2)
end)

test("the beacon waits for every lamp", function(t)
  local hero, level = confirm(t)
  place(t, hero, 71.5, 3)
  t:ok(not level.over)
  for _, lamp in ipairs(moth.objects(require("things").Lamp)) do
    place(t, hero, lamp.x / 16, 6)
  end
  place(t, hero, 71.5, 3)
  t:step(130)
  t:equal(first("menu").heading, "The beacon is lit!")
  t:restart()
  t:equal(first("menu").items[1].label, "Continue")
  t:equal(select(2, confirm(t)).number, 2)
end)

test("water sends the hero back to the last lamp, and the third fall loses", function(t)
  local hero = confirm(t)
  place(t, hero, 14.5, 4)
  place(t, hero, 31, 0)
  t:equal({ hero.x, hero.hearts }, { 14.5 * 16, 2 })
  place(t, hero, 31, 0)
  place(t, hero, 31, 0)
  t:step(80)
  t:equal(first("menu").heading, "Your flame went out")
  t:equal(confirm(t).hearts, 3)
end)

test("the pause menu stops the level", function(t)
  start(t, 3)
  t:step(150)
  t:tap("pad_start")
  local bat = first("dangers", "Bat")
  local y = bat.y
  t:step(30)
  t:equal(bat.y, y)
  t:snapshot("paused")
  t:tap("pad_a")
  t:step(5)
  t:ok(bat.y ~= y)
  t:equal(#t:sounds("sounds/jump.ogg"), 0)
end)

test("the title", function(t)
  t:step(90)
  t:snapshot("title")
  t:ok(t:loudness(30) > 0.01)
end)

test("a recording plays the game to a win", function(t)
  t:replay("tests/win.replay")
  t:equal(first("menu").heading, "The whole valley shines!")
  t:equal(#moth.save.read("progress").best, 3)
  t:snapshot("won")
end)
