-- Asks about, and steers, the animation that an object is playing.
local animations = require "animations"
local check = require "check"
local host = require "host"
local objects = require "objects"
local order = require "order"
local schema = require "schema"
local world = require "world"

local playing = animations.playing

local playback = {}

---The playing of whichever animation an object has.
---@class moth.Playback
---@field object moth.Object the one that plays
local Playback = {}
playback.Playback = Playback
local METATABLE = { __index = Playback, __moth = "a playback" }
local PLAYBACK = schema.PLAYBACK

---@type table<integer, moth.Playback>
local of_slot = world.attachment()

---An animation that was assigned in this tick starts now.
---@param handle any
---@param what string
---@return integer
local function slot_of(handle, what)
  if getmetatable(handle) ~= METATABLE then
    check.wrong(handle, what .. ": self", "a playback; call it with a colon")
  end
  local object = handle.object
  local slot = world.live_slot(object) or objects.check(object, what .. ": the object")
  if not rawequal(object.animation, playing[slot]) then
    objects.refresh(object, what)
  end
  if not playing[slot] then
    check.fail("%s: the object has no animation", what)
  end
  return slot
end

---Gives the controls of an object's animation.
---@param object moth.Object
---@return moth.Playback
function playback.of(object)
  local slot = objects.check(object, "moth.playback: the object")
  of_slot[slot] = of_slot[slot] or setmetatable({ object = object }, METATABLE)
  order.note_use(of_slot[slot])
  return of_slot[slot]
end

---The frame that shows, as an index into the animation's `frames`.
---@return integer
function Playback:frame()
  return host.playback_state(host.self, slot_of(self, "playback:frame"), PLAYBACK.frame)
end

---Whether the last frame has had its time. An animation that loops for ever never ends.
---@return boolean
function Playback:ended()
  return host.playback_state(host.self, slot_of(self, "playback:ended"), PLAYBACK.ended) == 1
end

---What `set_speed` set; 1 when an animation starts.
---@return number
function Playback:speed()
  return host.playback_state(host.self, slot_of(self, "playback:speed"), PLAYBACK.speed)
end

---Multiplies the animation's own speed, until another animation starts. 0 holds the frame.
---@param speed number
function Playback:set_speed(speed)
  local slot = slot_of(self, "playback:set_speed")
  host.set_playback_speed(host.self, slot, check.within(speed, 0, animations.MAX_SPEED, "playback:set_speed: speed"))
end

---Plays from the start, or from where a frame first shows.
---@param frame? integer
function Playback:restart(frame)
  local slot = slot_of(self, "playback:restart")
  local count = animations.tracks[playing[slot]].count
  host.restart_playback(host.self, slot, frame == nil and 0 or check.whole(frame, 1, count, "playback:restart: frame"))
end

return playback
