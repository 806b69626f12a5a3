-- The two loops that visit every object in every tick. A kind with many objects loads this file
-- again: LuaJIT then compiles its copy for that one shape of table and that one `update`.
local check = require "check"
local fields = require "fields"
local sections = require "sections"
local world = require "world"

local type, read, is_paused = type, sections.read, world.is_paused
local objects, readable = world.objects, world.readable

---@class Loops
local loops = {}

---@param group Group
---@param dt number
---@param pausing { used: boolean } whether any object has ever had a `paused` field
function loops.update(group, dt, pausing)
  local slots = group.slots
  for i = 1, group.updating do
    local object = objects[slots[i]]
    if object then
      local update = object.update
      if update and not (pausing.used and (object.paused or object.parent) and is_paused(object)) then
        if type(update) ~= "function" and not check.is_callable(update) then
          fields.reject(object, "update", "a function")
        end
        update(object, dt)
      end
    end
  end
end

---@param group Group
function loops.read(group)
  local slots, live = group.slots, group.live
  for i = 1, #slots do
    local slot = slots[i]
    local object = readable[slot]
    if object then
      read(object, slot, live)
    end
  end
end

return loops
