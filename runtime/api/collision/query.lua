-- `moth.query`: which bodies are at a place.
local body = require "body"
local body_sync = require "body_sync"
local check = require "check"
local collision = require "collision"
local host = require "host"
local objects = require "objects"
local object_lists = require "object_lists"
local schema = require "schema"
local world = require "world"

local self, result, within = host.self, host.body_result, check.within
local FAR, RESULT, OUTSIDE_FRAME = body.FAR, schema.RESULT, schema.STAGE.none

---Asks which bodies are where. Each list is in spawn order. A query that is given a `list` fills
---that, and makes no garbage.
---@class moth.query
local query = {}

---@param count integer
---@param list any
---@param what string
---@return moth.Object[]
local function found(count, list, what)
  list = check.type(list == nil and {} or list, "table", what)
  object_lists.refuse(list)
  for i = 1, count do
    rawset(list, i, world.objects[host.found_body(self, i)])
  end
  while rawget(list, count + 1) ~= nil do
    count = count + 1
    rawset(list, count, nil)
  end
  return list
end

---The objects whose bodies hold a point of the world, edges included.
---@param x number
---@param y number
---@param mask? moth.Mask
---@param list? table
---@return moth.Object[]
function query.point(x, y, mask, list)
  within(x, -FAR, FAR, "moth.query.point: x")
  within(y, -FAR, FAR, "moth.query.point: y")
  local count = host.query_area(self, x, y, 0, 0, 0, body.mask(mask, "moth.query.point: the mask"))
  return found(count, list, "moth.query.point: the list")
end

---The objects whose bodies overlap a box, whose top-left corner is at `x`, `y`.
---@param x number
---@param y number
---@param width number
---@param height number
---@param mask? moth.Mask
---@param list? table
---@return moth.Object[]
function query.box(x, y, width, height, mask, list)
  within(x, -FAR, FAR, "moth.query.box: x")
  within(y, -FAR, FAR, "moth.query.box: y")
  within(width, 0, 2 * FAR, "moth.query.box: the width")
  within(height, 0, 2 * FAR, "moth.query.box: the height")
  local count = host.query_area(self, x, y, width, height, 0, body.mask(mask, "moth.query.box: the mask"))
  return found(count, list, "moth.query.box: the list")
end

---The objects whose bodies overlap a circle.
---@param x number
---@param y number
---@param radius number
---@param mask? moth.Mask
---@param list? table
---@return moth.Object[]
function query.circle(x, y, radius, mask, list)
  within(x, -FAR, FAR, "moth.query.circle: x")
  within(y, -FAR, FAR, "moth.query.circle: y")
  within(radius, 0, FAR, "moth.query.circle: the radius")
  local count = host.query_area(self, x, y, 0, 0, radius, body.mask(mask, "moth.query.circle: the mask"))
  return found(count, list, "moth.query.circle: the list")
end

---The objects whose bodies overlap that of an object.
---@param object moth.Object
---@param mask? moth.Mask (default: the body's own)
---@param list? table
---@return moth.Object[]
function query.body(object, mask, list)
  local what = "moth.query.body: the object"
  local slot = host.drawing(self) == OUTSIDE_FRAME and collision.refresh(object, what) or objects.check(object, what)
  local def = body.defs[body_sync.assigned[slot]] or check.fail("%s has no body", what)
  local layers = mask == nil and def.mask or body.mask(mask, "moth.query.body: the mask")
  return found(host.query_body(self, slot, layers), list, "moth.query.body: the list")
end

---The first body on the line between two points. With no mask, it passes through sensors.
---@param x number
---@param y number
---@param end_x number
---@param end_y number
---@param mask? moth.Mask
---@return moth.Object? object `nil` if it hits nothing, and then so is the rest
---@return number|any x, number|any y where it hits
---@return number|any normal_x, number|any normal_y the direction out of the body there
---@return integer? column, integer? row of the cell, if the object is a map
function query.ray(x, y, end_x, end_y, mask)
  within(x, -FAR, FAR, "moth.query.ray: x")
  within(y, -FAR, FAR, "moth.query.ray: y")
  within(end_x, -FAR, FAR, "moth.query.ray: end_x")
  within(end_y, -FAR, FAR, "moth.query.ray: end_y")
  local object = world.objects[host.query_ray(self, x, y, end_x, end_y, body.mask(mask, "moth.query.ray: the mask"))]
  if not object then
    return nil
  end
  x, y = result(self, RESULT.x), result(self, RESULT.y)
  local normal_x, normal_y = result(self, RESULT.normal_x), result(self, RESULT.normal_y)
  if result(self, RESULT.is_tile) == 0 then
    return object, x, y, normal_x, normal_y
  end
  return object, x, y, normal_x, normal_y, result(self, RESULT.column), result(self, RESULT.row)
end

return query
