-- The course of the night, from midnight to dawn, as one coroutine.
local Boss = require "boss"
local assets = require "assets"
local bullets = require "bullets"
local effects = require "effects"
local enemies = require "enemies"
local hud = require "hud"
local night = require "night"

local Ghost, Bat, Toadstool = enemies.Ghost, enemies.Bat, enemies.Toadstool

-- A wave summons its `group` so many `times`.
local WAVES = {
  { name = "Midnight", hint = "The dead are restless", sparks = 1, times = 4, group = { Ghost, Ghost, Ghost } },
  { name = "One o'clock", hint = "Stones give cover", sparks = 2, times = 4, group = { Bat, Ghost, Bat, Ghost } },
  { name = "Two o'clock", hint = "A flare burns spores", sparks = 2, times = 4,
    group = { Toadstool, Ghost, Ghost, Toadstool, Ghost } },
  { name = "Three o'clock", hint = "Everything wakes", sparks = 3, times = 5,
    group = { Toadstool, Ghost, Bat, Ghost, Ghost, Bat, Ghost, Ghost } },
}

-- A free place inside the fence that is near the hero, but not too near.
local function find_place()
  while true do
    local place = { x = math.random(50, night.WIDTH - 50), y = math.random(110, night.HEIGHT - 50) }
    local _, distance = night.to_hero(place)
    if distance > 130 and distance < 230 and not moth.query.circle(place.x, place.y, 30, "stone")[1] then
      return place
    end
  end
end

local function summon(kind)
  local place = find_place()
  local warning = effects.emit(effects.RISING, place.x, place.y, kind.glow_color)
  moth.after(warning, 0.9, function()
    moth.destroy(warning)
    if not night.outcome then
      night.spawn(kind, place)
    end
  end)
end

local function all_banished()
  return #moth.objects(enemies.Enemy) == 0
end

local function play_wave(wave)
  night.hour, night.hero.sparks = wave.name, wave.sparks
  hud.announce(wave.name, wave.hint)
  assets.sounds.toll:play()
  for _ = 1, wave.times do
    for _, kind in ipairs(wave.group) do
      moth.wait(0.25)
      summon(kind)
    end
    moth.wait(1.6)
  end
  moth.wait(all_banished)
  bullets.burn(night.hero.x, night.hero.y, night.WIDTH)
  night.hero.hearts = math.min(night.hero.max_hearts, night.hero.hearts + 2)
  moth.wait(1)
end

local function play_boss()
  night.hour, night.hero.sparks = "The Death's-Head", 3
  hud.announce(night.hour, "It has come for your light")
  assets.play_music("boss")
  assets.sounds.roar:play()
  moth.camera:shake(5, 2)
  night.boss = night.spawn(Boss, { x = night.WIDTH / 2, y = 0 })
  moth.every(night.boss, 2.5, function()
    summon(Ghost) -- so that no stone is safe for long
  end)
  moth.wait(function()
    return not moth.alive(night.boss)
  end)
  for _, enemy in ipairs(moth.objects(enemies.Enemy)) do
    enemy:hurt(enemy.health)
  end
  bullets.burn(night.boss.x, night.boss.y, night.WIDTH)
  effects.emit(effects.BLAST, night.boss.x, night.boss.y, 0xffc060)
  effects.ring(night.boss.x, night.boss.y, 320, 0xffffff)
  moth.camera:shake(10, 1.2)
  assets.sounds.flare:play { pitch = 0.5 }
end

return function(only_boss)
  for _, wave in ipairs(only_boss and {} or WAVES) do
    play_wave(wave)
  end
  play_boss()
  night.score = night.score + 500 * night.hero.hearts
  night.hour, night.outcome = "Dawn", "won"
end
