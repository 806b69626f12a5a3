-- `moth test .` runs these. To guard a picture too, add t:snapshot("name"), and run once with --update.
local Hero = require "hero"
local Spark = require "spark"

local function gather_one(t, hero)
  local spark = moth.objects(Spark)[1]
  hero.x, hero.y = spark.x, spark.y
  t:step()
  return spark
end

test("the moth flies where it is steered, and is drawn there", function(t)
  local hero = moth.objects(Hero)[1]
  local start = hero.x
  t:hold("move_right")
  t:step(30)
  t:ok(hero.x > start + 20)
  local red = t:pixel(math.floor(hero.x), math.floor(hero.y))
  t:ok(red > 200)
end)

test("a spark scores", function(t)
  local hero = moth.objects(Hero)[1]
  t:ok(not moth.alive(gather_one(t, hero)))
  t:equal(hero.score, 1)
end)

test("when the light goes out, the score is saved and a new round starts", function(t)
  local hero = moth.objects(Hero)[1]
  gather_one(t, hero)
  hero.light = 0
  t:step(150)
  t:equal(moth.save.read("best"), 1)
  t:ok(moth.objects(Hero)[1] ~= hero)
  t:equal(#moth.objects(Hero), 1)
end)
