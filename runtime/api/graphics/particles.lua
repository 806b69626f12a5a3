-- `moth.particles`: steering the emitter of one object.
local check = require "check"
local emitters = require "emitters"
local host = require "host"
local objects = require "objects"

---Steers the emitter of one object.
---@class moth.particles
local particles = {}

---@param object any
---@param what string
---@return integer slot
local function emitting(object, what)
  local slot = objects.check(object, what)
  emitters.read(object, slot)
  if not emitters.running[slot] then
    check.fail("%s has no emitter", what)
  end
  return slot
end

---Makes particles at the end of this tick, where the object then is.
---@param object moth.Object
---@param count integer
function particles.burst(object, count)
  count = check.whole(count, 0, emitters.MAX_PARTICLES, "moth.particles.burst: the count")
  host.burst_particles(host.self, emitting(object, "moth.particles.burst: the object"), count)
end

---Changes how many particles this object makes in a second. Those in flight go on.
---@param object moth.Object
---@param rate number
function particles.set_rate(object, rate)
  check.within(rate, 0, 1e9, "moth.particles.set_rate: the rate")
  host.set_particle_rate(host.self, emitting(object, "moth.particles.set_rate: the object"), rate)
end

---How many of the object's particles are alive.
---@param object moth.Object
---@return integer
function particles.count(object)
  return host.count_particles(host.self, emitting(object, "moth.particles.count: the object"))
end

return particles
