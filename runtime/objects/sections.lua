-- Moth's fields come in sections, so that a kind pays only for those that its objects ever set.
local animations = require "animations"
local body_sync = require "body_sync"
local clips = require "clips"
local emitters = require "emitters"
local fields = require "fields"
local maps = require "maps"
local text = require "text"

local sections = {}

---Reads the sections that `live` names. `arrange` can make the object static, so only `body`, which
---depends on all the others, comes after it.
---@param object table
---@param slot integer
---@param live table<string, boolean>
---@param shared? Shared
function sections.read(object, slot, live, shared)
  fields.place(object, slot)
  if live.turn then
    fields.turn(object, slot, shared)
  end
  if live.paint then
    fields.paint(object, slot, shared)
  end
  if live.emitter then
    emitters.read(object, slot)
  end
  if live.shape then
    fields.shape(object, slot, shared)
  end
  if live.animation then
    animations.read(object, slot)
  end
  if live.map then
    maps.read(object, slot)
  end
  if live.text then
    text.read(object, slot)
  end
  if live.clip then
    clips.read(object, slot)
  end
  if live.arrange then
    fields.arrange(object, slot, shared)
  end
  if live.body then
    body_sync.read(object, slot)
  end
end

return sections
