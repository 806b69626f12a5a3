local function start(t, arguments)
  t:restart(arguments)
  t:tap("start")
  t:step(30)
  return require "night"
end

local function count(name)
  return #moth.objects(require("bullets")[name])
end

-- A still orb, some pixels to the right of the hero's middle.
local function place_orb(night, offset)
  return night.spawn(require("bullets").Orb, { x = night.hero.x + offset, y = night.hero.y - 8, speed = 0, angle = 0 })
end

test("the title waits for the player", function(t)
  t:step(84)
  t:equal(#t:sounds("sounds/toll.ogg"), 0)
  t:ok(t:loudness(30) > 0.005, "music plays")
  t:snapshot("title")
end)

test("the hero walks no faster on a slant, and a stick can walk slowly", function(t)
  local hero = start(t).hero
  t:hold("pad_lstick_right", 0.5)
  t:step(12)
  t:near(hero.x, 480 + 115 * 0.5 * 0.2, 0.01)
  t:release("pad_lstick_right")
  t:hold("a")
  t:hold("w")
  t:step(12)
  t:near(hero.y, 330 - 115 * 0.2 / math.sqrt(2), 0.01)
end)

test("the mouse and the right stick both aim and shoot", function(t)
  local night = start(t)
  local toadstool = night.spawn(require("enemies").Toadstool, { x = night.hero.x + 60, y = night.hero.y })
  t:click(moth.camera:to_screen(toadstool.x, toadstool.y - 10))
  t:step(12)
  t:equal(toadstool.health, 11)
  t:hold("pad_rstick_up")
  t:step()
  t:near(moth.objects(require("bullets").Spark)[1].angle, -math.pi / 2, 0.05)
end)

test("a gravestone stops the hero, and shelters from orbs", function(t)
  local night = start(t)
  local hero = night.hero
  hero.x, hero.y = 270, 390
  t:hold("right")
  t:step(20)
  t:near(hero.x, 300 - 13, 0.01)
  require("bullets").fan({ x = 340, y = 390 }, "pink", 200, math.pi, 1, 0)
  t:step(20)
  t:equal({ count("Orb"), hero.hearts }, { 0, 6 })
end)

test("a flare burns the orbs near by, and must charge again", function(t)
  local night = start(t)
  local near, far = place_orb(night, 100), place_orb(night, 150)
  t:tap("flare")
  t:equal({ moth.alive(near), moth.alive(far), night.score }, { false, true, 1 })
  near = place_orb(night, 100)
  t:step()
  t:tap("flare")
  t:ok(moth.alive(near))
end)

test("a hit takes one heart, and then the hero is safe for a while", function(t)
  local night = start(t)
  for _ = 1, 3 do
    place_orb(night, 0)
    t:step(10)
  end
  t:equal(night.hero.hearts, 5)
end)

test("pausing and losing the focus stop the night", function(t)
  local orb = place_orb(start(t), 100)
  t:tap("pause")
  t:step(600)
  t:equal(orb.life, 8)
  t:tap("pause")
  t:step(60)
  t:focus(false)
  t:step(600)
  t:near(orb.life, 7, 0.05)
end)

test("a hero who only stands there loses, and the best score is kept", function(t)
  local night = start(t)
  night.score = 1234
  t:step(1500)
  t:equal({ night.outcome, #t:sounds("sounds/lose.ogg") }, { "lost", 1 })
  t:tap("start")
  t:step(30)
  t:tap("start")
  t:step(30)
  t:equal({ night.hero.hearts, night.score, night.playing }, { 6, 0, true })
  t:step(1500)
  t:equal({ night.outcome, moth.save.read("best") }, { "lost", 1234 })
end)

test("a stone shelters from thousands of orbs", function(t)
  local night, Boss = start(t, { "boss" }), require "boss"
  t:step(90)
  night.hero.x, night.hero.y = 284, 396 -- behind a stone
  moth.start(night.boss, Boss.storm) -- on top of its first attack
  t:step(300)
  t:ok(count("Orb") > 2000, count("Orb") .. " orbs")
  t:equal(night.hero.hearts, 6)
  t:snapshot("boss")
end)

test("the recording plays until dawn", function(t)
  t:replay("tests/win.replay")
  local night = require "night"
  t:equal(night.outcome, "won")
  t:equal(moth.save.read("best"), night.score)
  t:equal(#t:sounds("sounds/win.ogg"), 1)
end)
