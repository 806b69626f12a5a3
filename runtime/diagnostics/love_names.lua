-- What to tell a game that uses `love`.
local typos = require "typos"

---By the longest part of a name that is listed.
local INSTEAD = {
  audio = "moth.sound",
  conf = "game.json",
  draw = "moth.draw",
  ["event.quit"] = "moth.quit",
  ["filesystem.read"] = "moth.read",
  filesystem = "moth.read and moth.save",
  focus = "moth.focus",
  graphics = "moth.gfx",
  ["graphics.circle"] = "moth.gfx.circle",
  ["graphics.draw"] = "moth.gfx.sprite",
  ["graphics.getDimensions"] = "moth.width and moth.height",
  ["graphics.getHeight"] = "moth.height",
  ["graphics.getWidth"] = "moth.width",
  ["graphics.line"] = "moth.gfx.line",
  ["graphics.newCanvas"] = "moth.canvas",
  ["graphics.newFont"] = "moth.font",
  ["graphics.newImage"] = "moth.image",
  ["graphics.newParticleSystem"] = "moth.emitter",
  ["graphics.newQuad"] = "image:region",
  ["graphics.polygon"] = "moth.gfx.polygon",
  ["graphics.print"] = "moth.gfx.text",
  ["graphics.printf"] = "moth.gfx.text",
  ["graphics.rectangle"] = "moth.gfx.rect",
  ["graphics.setBackgroundColor"] = '"background" in game.json',
  ["graphics.setColor"] = "the field color of each moth.gfx call",
  ["graphics.setDefaultFilter"] = '"pixel_art" in game.json',
  ["graphics.setFont"] = "the field font of moth.gfx.text",
  ["graphics.setScissor"] = "moth.gfx.clip",
  joystick = "moth.input",
  keyboard = "moth.input",
  ["keyboard.isDown"] = "moth.input.down",
  load = "moth.load",
  ["math.random"] = "math.random",
  mouse = "moth.input.mouse",
  ["mouse.isDown"] = "moth.input.down",
  physics = "moth.body and moth.move",
  quit = "moth.quitting",
  ["timer.getTime"] = "moth.time",
  update = "moth.update",
  window = "moth.window",
  ["window.setMode"] = '"width" and "height" in game.json',
}

local love_names = {}

---@param name string what follows `love.`
---@return string?
function love_names.counterpart(name)
  return INSTEAD[name] or INSTEAD[string.match(name, "[^.]*")] or typos.LOVE_CALLBACKS[name]
end

---@param name string what follows `love.`
---@return string
function love_names.advice(name)
  local instead = love_names.counterpart(name)
  return instead and string.format("this is Moth, and for love.%s it has %s", name, instead)
    or "this is Moth, whose API is the table moth"
end

return love_names
