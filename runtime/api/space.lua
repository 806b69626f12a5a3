-- Layers, and questions about where objects are.
local camera = require "camera"
local check = require "check"
local collision = require "collision"
local host = require "host"
local objects = require "objects"
local schema = require "schema"
local world = require "world"

local space = {}

local LAYER_OPTIONS = { sort = true, parallax = true, screen = true }

---How a layer is sorted and seen.
---@class moth.LayerOptions
---@field sort? moth.LayerSort what decides which object is in front (default: `"order"`)
---@field parallax? number|number[] how far the layer moves with the camera, or `{x, y}` (default: 1)
---@field screen? boolean the layer ignores the camera, as a HUD does

---@type table<number, { sort: integer, x: number, y: number, screen: boolean }>
local layers = {}

---Says how a layer is sorted and seen. Options that are left out stay as they were.
---@param number number
---@param options moth.LayerOptions
function space.layer(number, options)
  check.number(number, "moth.layer: the layer")
  options = check.options(options, LAYER_OPTIONS, "moth.layer")
  local layer = layers[number] or { sort = schema.SORT.order, x = 1, y = 1, screen = false }
  layers[number] = layer
  if options.sort ~= nil then
    layer.sort = check.choice(options.sort, schema.SORT, "moth.layer: sort")
  end
  local parallax = options.parallax
  if type(parallax) == "table" then
    layer.x = check.number(parallax[1], "moth.layer: parallax[1]")
    layer.y = check.number(parallax[2], "moth.layer: parallax[2]")
  elseif parallax ~= nil then
    layer.x = check.number(parallax, "moth.layer: parallax")
    layer.y = layer.x
  end
  if options.screen ~= nil then
    layer.screen = check.type(options.screen, "boolean", "moth.layer: screen")
  end
  host.set_layer(host.self, number, layer.sort, layer.x, layer.y, layer.screen)
end

---The front visible object whose rectangle holds a point of the screen. `width` and `height` alone
---make an area to click. It cannot be called from an object's `draw`.
---@param x number
---@param y number
---@return moth.Object?
function space.pick(x, y)
  check.number(x, "moth.pick: x")
  check.number(y, "moth.pick: y")
  local drawing = host.showing(host.self)
  if drawing == schema.STAGE.object then
    check.fail("moth.pick cannot be called from the draw method of an object")
  elseif drawing == schema.STAGE.none then
    objects.read()
    camera.send(camera.public)
  end
  return world.objects[host.pick(host.self, x, y)] or nil
end

---The upright rectangle around an object, in the world.
---@param object moth.Object
---@return number x, number y, number width, number height
function space.bounds(object)
  return host.bounds(objects.refresh(object, "moth.bounds: the object"))
end

---From the world to an object's own space, where its `x`, `y` is 0, 0.
---@param object moth.Object
---@param x number
---@param y number
---@return number x, number y
function space.to_local(object, x, y)
  local slot = objects.refresh(object, "moth.to_local: the object")
  return host.transform(slot, check.number(x, "moth.to_local: x"), check.number(y, "moth.to_local: y"), true)
end

---From an object's own space to the world.
---@param object moth.Object
---@param x number
---@param y number
---@return number x, number y
function space.to_world(object, x, y)
  local slot = objects.refresh(object, "moth.to_world: the object")
  return host.transform(slot, check.number(x, "moth.to_world: x"), check.number(y, "moth.to_world: y"))
end

---Makes an object or the camera appear where this tick leaves it, with no frame on the way. A
---static object is read again, and a camera that follows an object cuts to it.
---@param subject moth.Object|moth.Camera
function space.teleport(subject)
  if rawequal(subject, camera.public) then
    camera.teleport()
  else
    objects.teleport(subject --[[@as moth.Object]])
    collision.teleport(subject --[[@as moth.Object]])
  end
end

return space
