local function count()
  return #moth.objects(require "flier")
end

local function mean_distance()
  local total = 0
  for _, flier in ipairs(moth.objects(require "flier")) do
    total = total + math.sqrt((flier.x - flier.lantern.x) ^ 2 + (flier.y - flier.lantern.y) ^ 2)
  end
  return total / count()
end

test("a click releases moths where it lands", function(t)
  t:click(200, 150)
  t:equal(count(), 3100)
  local last = moth.objects(require "flier")[3100]
  t:near({ last.x, last.y }, { 200, 150 }, 60)
  t:ok(moth.stats().draw_calls == 1)
end)

test("the arrow keys steer the lantern", function(t)
  t:hold("right")
  t:step(30)
  t:near(moth.objects(require "lantern")[1].x, 640 + 420 / 2)
end)

test("a flare scatters the moths", function(t)
  t:step(240)
  local before = mean_distance()
  t:tap("scatter")
  t:step(40)
  t:ok(mean_distance() > before + 60)
end)

test("the lantern alone", function(t)
  t:tap("clear")
  t:equal(count(), 0)
  t:snapshot("lantern")
end)
