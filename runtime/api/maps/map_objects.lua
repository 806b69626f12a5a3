-- Turns the objects of a map into objects of the scene.
local check = require "check"
local host = require "host"
local kinds = require "kinds"
local maps = require "maps"
local normal_form = require "normal_form"
local objects = require "objects"
local order = require "order"

---@class moth.Map
local Map = maps.Map

---@param map moth.Map
---@param object moth.MapObject
---@param made table
local function give_tile(map, object, made)
  local tile = Map.tile(map, object.tile)
  local image = tile and tile.image
  if tile and image then
    made.image = image
    made.origin_x = object.origin_x - tile.tileset.offset_x / image.width
    made.origin_y = object.origin_y - tile.tileset.offset_y / image.height
  end
end

local ALIGNS = { left = "left", center = "center", right = "right" }

---@param map moth.Map
---@param object moth.MapObject
---@param kind? table
---@return table
local function fields_of(map, object, kind)
  local made = { x = object.x, y = object.y }
  made.rotation = object.rotation ~= 0 and object.rotation or nil
  made.alpha = object.alpha ~= 1 and object.alpha or nil
  if object.visible == false then
    made.visible = false
  end
  if object.text then
    made.text, made.color, made.align = object.text, object.color, ALIGNS[object.align]
    made.width = object.wrap and object.width or nil
  elseif object.width ~= 0 and object.height ~= 0 then
    made.width, made.height = object.width, object.height
    made.origin_x, made.origin_y = object.origin_x, object.origin_y
    if object.tile and not (kind and (kind.image or kind.animation)) then
      give_tile(map, object, made)
    end
    -- A tile is flipped where it stands, and an object around its origin.
    if object.flip_x then
      made.scale_x, made.origin_x = -1, 1 - made.origin_x
    end
    if object.flip_y then
      made.scale_y, made.origin_y = -1, 1 - made.origin_y
    end
  end
  return made
end

---@param contents MapContents
---@param object moth.MapObject
---@param visible boolean
local function show(contents, object, visible)
  host.show_map_object(host.self, contents.id, contents.index_of_object[object], visible)
end

---Shows or hides a tile object where the map draws it.
---@param object moth.MapObject
---@param visible boolean
function Map:show(object, visible)
  local contents = maps.contents(self, "map:show")
  if not contents.index_of_object[object] then
    check.wrong(object, "map:show: the object", "one of the map's objects")
  end
  show(contents, object, check.type(visible, "boolean", "map:show: visible"))
end

---@param target table
---@param source table
local function copy_into(target, source)
  for name, value in order.pairs(source) do
    target[name] = value
  end
end

---@param makers any
---@return table<string, moth.Maker> # by the normal spelling of each name
local function check_makers(makers)
  local of_normal = {}
  for name, maker in next, check.type(makers, "table", "map:spawn: the kinds") do
    if type(maker) ~= "boolean" and not kinds.groups[maker] and not check.is_callable(maker) then
      check.wrong(maker, "map:spawn: the entry " .. check.key(name), "a kind, a function, true or false")
    end
    of_normal[normal_form.of(name)] = maker
  end
  return of_normal
end

---What `map:spawn` makes of an object: one of a kind, a plain one for `true`, none for `false`, or
---whatever a function spawns.
---@alias moth.Maker moth.Object|boolean|fun(fields: table, object: moth.MapObject): any

---@param makers table<string, moth.Maker>
---@param of_normal table<string, moth.Maker>
---@param object moth.MapObject
---@return moth.Maker?
local function find_maker(makers, of_normal, object)
  for _, name in ipairs { object.class or "", object.name or "", "*" } do
    local maker = makers[name]
    if maker == nil then
      maker = of_normal[normal_form.of(name)]
    end
    if maker ~= nil then
      return maker
    end
  end
end

---Spawns each object of the map whose class, or else whose name, or else "*", has an entry in
---`makers`, and stops drawing it with the map. Its properties become fields.
---@param makers table<string, moth.Maker>
---@param shared? moth.Fields for all of them, such as `parent` and `layer`
---@return any[] # what was spawned, in the order of the map's objects
function Map:spawn(makers, shared)
  local contents = maps.contents(self, "map:spawn")
  local of_normal = check_makers(makers)
  local common = check.type(shared == nil and {} or shared, "table", "map:spawn: the fields") --[[@as table]]
  local spawned = {}
  for _, object in ipairs(contents.object_list) do
    local maker = find_maker(makers, of_normal, object)
    if maker then
      local kind = kinds.groups[maker] and maker --[[@as table]] or nil
      local made = fields_of(self, object, kind)
      copy_into(made, common)
      copy_into(made, object.properties)
      show(contents, object, false)
      if kind then
        spawned[#spawned + 1] = objects.spawn(kind, made)
      elseif maker == true then
        spawned[#spawned + 1] = objects.spawn(made)
      else
        spawned[#spawned + 1] = maker(made, object)
      end
    end
  end
  return spawned
end

return maps
