-- Tile maps, and the fields that show one on an object.
local check = require "check"
local describe = require "map_making"
local fields = require "fields"
local host = require "host"
local images = require "images"
local layers = require "map_layers"
local world = require "world"

local records = layers.records

local maps = {}

---An object of a map, an LDtk entity, or a collision shape of a tile.
---@class moth.MapObject
---@field id integer|string
---@field name string
---@field class string
---@field properties table<string, any>
---@field layer? moth.MapLayer
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"tile"|"text"
---@field x number in the map's pixels
---@field y number
---@field width number
---@field height number
---@field origin_x number the point of the object at `x`, `y`, as a fraction
---@field origin_y number
---@field rotation number radians, clockwise
---@field alpha number
---@field visible boolean
---@field points? { x: number, y: number }[] from `x`, `y`
---@field tile? integer
---@field flip_x? boolean
---@field flip_y? boolean
---@field text? string
---@field color? number[] of the text
---@field align? string
---@field wrap? boolean
---@field font_family? string
---@field font_size? number

---@class moth.Tileset
---@field name string
---@field class string
---@field properties table<string, any>
---@field first_id integer
---@field count integer
---@field offset_x number
---@field offset_y number

---@class moth.Tile
---@field id integer
---@field class string
---@field properties table<string, any>
---@field tileset moth.Tileset
---@field image? moth.Image
---@field shapes moth.MapObject[] from the top-left corner of the image
---@field frames { tile: integer, duration: number }[]

---@class moth.Level
---@field name string
---@field id string
---@field world string
---@field x number
---@field y number
---@field width number
---@field height number
---@field depth integer

---A tile map.
---@class moth.Map
---@field width number in pixels
---@field height number
---@field left number not 0 only in an infinite map
---@field top number
---@field columns integer
---@field rows integer
---@field first_column integer
---@field first_row integer
---@field tile_width integer
---@field tile_height integer
---@field orientation "orthogonal"|"isometric"|"staggered"|"hexagonal"
---@field infinite boolean
---@field background? number[]
---@field class string
---@field properties table<string, any>
---@field layers moth.MapLayer[] back to front, each group before the layers that it holds
---@field objects moth.MapObject[]
---@field tilesets moth.Tileset[]
---@field levels moth.Level[] of an LDtk project
---@field level? moth.Level
local Map = { to_cell = layers.Layer.to_cell, to_pixel = layers.Layer.to_pixel }
maps.Map = Map

---A map's contents, apart from the lists that the game may change.
---@class MapContents
---@field id integer
---@field layers table<any, moth.MapLayer> by name, by number and by themselves
---@field objects table<any, moth.MapObject> by id and by name
---@field object_list moth.MapObject[]
---@field index_of_object table<moth.MapObject, integer>
---@field tilesets moth.Tileset[]
---@field tiles table<integer, moth.Tile>

---Each map's metatable holds its contents. Held from here, a layer or object that the game had
---linked back to its map would keep that map for ever on LuaJIT.
---@type table<any, MapContents>
local contents_of = setmetatable({}, { __mode = "kv" })

---@param map any
---@param method string
---@return MapContents
function maps.contents(map, method)
  return contents_of[map] or check.wrong(map, method .. ": self", "a map; call it with a colon") or {}
end

---@param map table
---@param contents MapContents
---@param layer table
local function add_objects(map, contents, layer)
  local found, list = contents.objects, contents.object_list
  for _, object in ipairs(layer.objects) do
    object.layer, contents.index_of_object[object] = layer, #list
    map.objects[#list + 1], list[#list + 1] = object, object
    found[object.id], found[object.name] = found[object.id] or object, found[object.name] or object
  end
end

---@param handle userdata
---@param id integer
---@param map table
---@return moth.Map
local function adopt(handle, id, map)
  ---@type MapContents
  local contents =
    { id = id, layers = {}, objects = {}, object_list = {}, index_of_object = {}, tilesets = {}, tiles = {} }
  records[map], contents_of[map] = { handle = handle, id = id, index = -1 }, contents
  map.objects, map.level = {}, map.levels[map.level]
  for i, tileset in ipairs(map.tilesets) do
    contents.tilesets[i] = tileset
  end
  local found = contents.layers
  for i, layer in ipairs(map.layers) do
    layer.group = found[layer.group]
    found[i], found[layer], found[layer.name] = layer, layer, found[layer.name] or layer
    add_objects(map, contents, layer)
    layers.adopt(layer, records[map], i - 1)
  end
  return setmetatable(map, { __index = Map, __metatable = "map", contents = contents })
end

local OPTIONS = { level = true, parallax = true, filter = true }

---@class moth.MapOptions
---@field level? string|integer of an LDtk project: a name, "world/name", an iid, or a number from 1
---@field parallax? boolean false moves every layer with the map
---@field filter? "nearest"|"linear" as for moth.image

---Loads a Tiled map or a level of an LDtk project, or makes an empty map. Each call gives a new one.
---@param source string|moth.MapDescription
---@param options? moth.MapOptions
---@return moth.Map
function maps.load(source, options)
  options = check.options(options, OPTIONS, "moth.map")
  local level, parallax = options.level, options.parallax
  if level ~= nil and type(level) ~= "string" then
    check.whole(level, 1, 1e9, "moth.map: level")
  end
  parallax = parallax == nil or check.type(parallax, "boolean", "moth.map: parallax")
  local linear = images.is_linear(options.filter, "moth.map: filter")
  local path, description = "moth.map", nil
  if type(source) == "string" then
    path = check.result(host.clean_path(source))
  elseif type(source) == "table" then
    description = describe(source)
  else
    check.wrong(source, "moth.map: the path", "a string, or a table that describes a map")
  end
  local handle, id, map = host.load_map(path, description, level, linear, parallax)
  return adopt(check.result(handle, id), id, map)
end

---@param name any
---@param what string
---@return string|number
local function check_name(name, what)
  return type(name) == "number" and name or check.type(name, "string", what)
end

---The first layer of that name, or the one of that number in `layers`.
---@param name string|integer
---@return moth.MapLayer?
function Map:layer(name)
  return maps.contents(self, "map:layer").layers[check_name(name, "map:layer: the name")]
end

---The object of that id, or the first of that name.
---@param name string|integer
---@return moth.MapObject?
function Map:object(name)
  return maps.contents(self, "map:object").objects[check_name(name, "map:object: the name")]
end

---What the map knows of a tile. Nothing for 0, or for an id that no tile has.
---@param id integer
---@return moth.Tile?
function Map:tile(id)
  local contents = maps.contents(self, "map:tile")
  if not contents.tiles[id] and id ~= 0 then
    local tile, image = host.map_tile(contents.id, check.whole(id, 0, layers.MOST_ID, "map:tile: the id"))
    if tile then
      tile.tileset = contents.tilesets[tile.tileset]
      tile.image = image ~= 0 and images.wrap(host.cut_image(image, 0, 0, host.image_size(image))) or nil
      contents.tiles[id] = tile
    end
  end
  return contents.tiles[id]
end

---What the host has been told that each object shows.
local shown_maps, shown_layers = world.attachment(), world.attachment()

---The host's numbers for a map and for one of its layers, or -1 for all.
---@param map moth.Map
---@param wanted any
---@param what string
---@return integer id, integer layer
function maps.locate(map, wanted, what)
  local contents = contents_of[map]
  local layer = contents.layers[wanted]
  if wanted and not layer then
    local names = {}
    for name in next, contents.layers do
      if type(name) == "string" then
        names[name] = true
      end
    end
    check.wrong(wanted, what, "a layer of its map" .. (next(names) and ": " .. check.choices(names) or ""))
  end
  return contents.id, layer and records[layer].index or -1
end

---@param object table
---@param slot integer
function maps.read(object, slot)
  local map = object.map or nil
  local layer = map and object.map_layer or nil
  if rawequal(map, shown_maps[slot]) and rawequal(layer, shown_layers[slot]) then
    return
  elseif map then
    if not contents_of[map] then
      fields.reject(object, "map", "what moth.map returned")
    end
    host.show_map(host.self, slot, maps.locate(map, layer, fields.label(object, "map_layer")))
  else
    host.clear_part(host.self, slot, fields.PARTS.map)
  end
  shown_maps[slot], shown_layers[slot] = map, layer
end

return maps
