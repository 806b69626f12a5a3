-- Plays the game to a win with a gamepad.
local REFLEX = 10 -- ticks between decisions

-- How bad it would be to walk that way for a moment.
local function danger(hero, target, dx, dy)
  local speed = hero.speed / math.max(1, math.sqrt(dx * dx + dy * dy))
  local cost, x, y = 0, 0, 0
  for step = 1, 8 do
    local time = step / 24
    x, y = hero.x + dx * speed * math.min(time, 0.2), hero.y - 8 + dy * speed * math.min(time, 0.2)
    for _, orb in ipairs(moth.query.circle(x, y, 36, "orb")) do
      local gap_x, gap_y = orb.x + orb.vx * time - x, orb.y + orb.vy * time - y
      cost = cost + (gap_x * gap_x + gap_y * gap_y < 64 and 100 / step or 0)
    end
    cost = cost + 20 * #moth.query.circle(x, y, 22, "enemy") + 5 * #moth.query.circle(x, y, 3, "stone")
  end
  local range = math.sqrt((target.x - x) ^ 2 + (target.y - y) ^ 2)
  local covered = moth.query.ray(x, y, target.x, target.y - 8, "stone")
  return cost + math.abs(range - 100) / 15 + math.abs(x - 480) / 150 + math.abs(y - 360) / 100 + (covered and 2 or 0)
end

local function nearest_enemy(night)
  local nearest, least = nil, math.huge
  for _, enemy in ipairs(moth.objects(require("enemies").Enemy)) do
    local _, distance = night.to_hero(enemy)
    distance = enemy == night.boss and 45 or distance -- only a ghost at its elbow is more urgent
    if distance < least then
      nearest, least = enemy, distance
    end
  end
  return nearest
end

local function play(t)
  local night, held = require "night", {}

  local function set(name, amount)
    amount = math.floor(math.max(0, amount) * 100 + 0.5)
    if amount ~= (held[name] or 0) then
      held[name] = amount
      t:hold(name, amount / 100)
    end
  end

  local function push(stick, x, y)
    set(stick .. "_left", -x)
    set(stick .. "_right", x)
    set(stick .. "_up", -y)
    set(stick .. "_down", y)
  end

  t:step(60)
  set("pad_a", 1)
  t:step(30)
  set("pad_a", 0)
  while not night.outcome do
    local hero, target = night.hero, nearest_enemy(night)
    local least, best_x, best_y = math.huge, 0, 0
    for _, dx in ipairs { 0, -1, 1 } do
      for _, dy in ipairs { 0, -1, 1 } do
        local cost = danger(hero, target or { x = 480, y = 220 }, dx, dy)
        if cost < least - 0.3 then
          least, best_x, best_y = cost, dx, dy
        end
      end
    end
    local angle = target and night.to_hero(target)
    push("pad_lstick", best_x, best_y)
    push("pad_rstick", angle and -math.cos(angle) or 0, angle and -math.sin(angle) or 0)
    set("pad_rt", least > 30 and 1 - (held.pad_rt or 0) or 0)
    t:step(REFLEX)
  end
  push("pad_lstick", 0, 0)
  push("pad_rstick", 0, 0)
  t:step(180)
  t:equal(night.outcome, "won")
end

test("a bot wins, and with --update makes the recording", function(t)
  t:record("tests/win.replay", play)
end)
