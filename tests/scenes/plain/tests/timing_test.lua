local function tick()
  return math.floor(moth.time() * 60 + 0.5)
end

local function recorder()
  local ticks = {}
  return ticks, function()
    ticks[#ticks + 1] = tick()
  end
end

test("a timer fires in the tick in which its time is up", function(t)
  local ticks, note = recorder()
  local task = moth.after(1, note)
  moth.after(0.1, function() moth.after(0, note) end)
  moth.after(0.5, note):cancel()
  t:step(100)
  t:equal({ ticks, task.done }, { { 7, 60 }, true })
end)

test("a repeating timer does not drift, and can outpace the ticks", function(t)
  local slow, fast, task = 0, 0, nil
  moth.every(0.07, function() slow = slow + 1 end)
  task = moth.every(0.001, function()
    fast = fast + 1
    if fast == 510 then
      task:cancel()
    end
  end)
  t:step(30)
  t:equal(fast, 500)
  t:step(4170)
  t:equal({ slow, fast }, { 1000, 510 })
end)

test("tasks pause and die with their owner", function(t)
  local root = moth.spawn {}
  local object, calls, turns = moth.spawn { parent = root }, 0, 0
  local tasks = {
    moth.every(object, 1 / 60, function(owner) calls = calls + (owner == object and 1 or 0) end),
    moth.tween(object, 1, { x = 60 }),
    moth.start(object, function()
      while true do
        moth.wait()
        turns = turns + 1
      end
    end),
  }
  t:step(5)
  root.paused = true
  t:step(20)
  root.paused = false
  t:step(2)
  moth.destroy(root)
  t:step()
  object.parent = nil
  moth.spawn(object)
  t:step(5)
  t:near({ calls, object.x, turns }, { 7, 7, 7 })
  t:ok(tasks[1].done and tasks[2].done and tasks[3].done)
end)

test("a coroutine waits for time, a condition and a task", function(t)
  local ticks, note = recorder()
  local task = moth.start(function()
    note()
    for _ = 1, 4 do
      moth.wait(0.025)
    end
    note()
    moth.wait(function() return tick() >= 10 end)
    moth.wait(function() return true end)
    note()
    moth.wait(moth.start(function() moth.wait(0.5) end))
    note()
  end)
  t:step(50)
  t:equal({ ticks, task.done }, { { 0, 6, 10, 41 }, true })
  t:fails(function() moth.wait(1) end, "only inside a function that moth.start runs")
end)

test("an error in a coroutine has its place", function(t)
  moth.start(function()
    moth.wait()
    error({}, 0)
  end)
  t:ok(t:fails(function() t:step() end):find("^tests/timing_test.lua:%d+: error raised with a table"))
end)

test("a tween ends exactly on its goals", function(t)
  local subject, ended = { a = 0.1, list = { 0, 10 }, color = 0xff0000, rim_color = { 0, 0, 1 } }, nil
  local goals = { a = 0.7, list = { 4, 20 }, color = 0x0000ff, rim_color = { 1, 1, 1, 0 } }
  moth.tween(subject, 0.5, goals, { finished = function(it) ended = it == subject and tick() end })
  t:step(6)
  t:near(subject, { a = 0.22, list = { 0.8, 12 }, color = 0xcc0033, rim_color = { 0.2, 0.2, 1, 0.8 } })
  t:step(30)
  t:equal({ subject, ended }, { goals, 30 })
end)

test("delay, times and yoyo", function(t)
  local subject, seen = { x = 5 }, {}
  local task = moth.tween(subject, 2 / 60, { x = 20 }, { delay = 1.5 / 60, times = 2, yoyo = true })
  subject.x = 0
  for i = 1, 10 do
    t:step()
    seen[i] = subject.x
  end
  t:near(seen, { 0, 5, 15, 15, 5, 5, 15, 15, 5, 0 })
  t:ok(task.done)
end)

test("a later tween takes a field over", function(t)
  local subject = { x = 0, y = 0 }
  moth.tween(subject, 1, { x = 100, y = 60 })
  t:step(30)
  moth.tween(subject, 0.1, { x = -1 })
  t:step(15)
  t:near(subject, { x = -1, y = 45 })
end)

test("easings have their textbook values", function(t)
  local at_quarter = {
    in_quad = 1 / 16,
    out_quad = 7 / 16,
    in_out_quad = 1 / 8,
    in_cubic = 1 / 64,
    in_quart = 1 / 256,
    in_quint = 1 / 1024,
    out_sine = math.sin(math.pi / 8),
    in_expo = 2 ^ -7.5,
    out_circ = math.sqrt(7) / 4,
    in_back = 2.70158 / 64 - 1.70158 / 16,
    out_elastic = 1 - 2 ^ -2.5 / 2,
    out_bounce = 7.5625 / 16,
    in_bounce = 1 - (7.5625 * (0.75 - 2.25 / 2.75) ^ 2 + 0.9375),
    [function(x) return 3 * x end] = 0.75,
  }
  local subjects = {}
  for ease in pairs(at_quarter) do
    subjects[ease] = { x = 0 }
    moth.tween(subjects[ease], 1, { x = 1 }, { ease = ease })
  end
  t:step(15)
  for ease, expected in pairs(at_quarter) do
    t:near(subjects[ease].x, expected, 1e-9, ease)
  end
  t:fails(function() moth.tween({}, 1, {}, { ease = "outquad" }) end, 'did you mean "out_quad"')
  t:fails(function() moth.tween({}, 1, { x = 1 }) end, "the subject's x is nil")
end)

test("a tween that is refused changes nothing", function(t)
  local subject = { place = { x = 1, y = 2 }, n = 0 }
  t:fails(function() moth.tween(subject, 1, { place = { x = 5, y = 5 } }) end, "the goal for place")
  moth.tween(subject, 0.5, { n = 1 })
  t:fails(function() moth.tween(subject, 1, { n = 2 }, { owner = {} }) end, "owner")
  t:fails(function() moth.tween(subject, 1, { n = 2, other = 1 }) end, "other")
  t:step(30)
  t:equal(subject, { place = { x = 1, y = 2 }, n = 1 })
end)

test("every makes all its calls, however many fall in a tick", function(t)
  local calls = 0
  moth.time_scale = 3600
  moth.every(0.01, function() calls = calls + 1 end)
  t:step(2)
  t:equal(calls, 12000)
end)

test("a tween ends where its own curve does", function(t)
  local pulse, half, back, whole = { x = 1 }, { x = 0 }, { x = 0 }, { x = 0 }
  moth.tween(pulse, 0.5, { x = 2 }, { ease = function(at) return math.sin(math.pi * at) end })
  moth.tween(half, 0.5, { x = 8 }, { ease = function(at) return at / 2 end })
  moth.tween(back, 0.25, { x = 8 }, { ease = function(at) return 0.25 + at / 2 end, yoyo = true })
  moth.tween(whole, 0.5, { x = 8 }, { ease = function(at) return 1 - math.cos(math.pi / 2 * at) end })
  t:step(31)
  t:equal({ pulse.x, half.x, back.x, whole.x }, { 1, 4, 2, 8 })
end)

test("an endless tween ends with its subject", function(t)
  local keeper, later = moth.spawn {}, moth.spawn {}
  local dead, instance = moth.spawn {}, moth.spawn(setmetatable({}, { __index = {} }))
  moth.destroy(dead)
  moth.destroy(instance)
  local done = {}
  for i, subject in ipairs { dead, instance, later, keeper, { x = 0 } } do
    done[i] = moth.tween(subject, 1, { x = 1 }, { times = math.huge, owner = subject == later and keeper or nil })
  end
  moth.destroy(later)
  t:step(2)
  for i, task in ipairs(done) do
    t:equal(task.done, i <= 3, "subject " .. i)
  end
end)
