-- Notes what a game does to its maps, so that it can be done again to a map that has been reloaded.
local host = require "host"
local layers = require "map_layers"
local maps = require "maps"

local unpack = table.unpack

local journal = {}

---What the game has done to a map, by the host's number for it.
---@class Journal
---@field looks table[] of the layers, as they were loaded
---@field shown table<integer, boolean> by the index of the object
---@field edits table<string, table> the last for each place
---@field serial integer

---@type table<integer, Journal>
local journals = {}
local LOOKS = { "visible", "alpha", "color", "offset_x", "offset_y", "parallax_x", "parallax_y" }

---@param map moth.Map
function journal.open(map)
  local notes = { looks = {}, shown = {}, edits = {}, serial = 0 }
  for i, layer in ipairs(map.layers) do
    notes.looks[i] = {}
    for _, name in ipairs(LOOKS) do
      notes.looks[i][name] = layer[name]
    end
  end
  journals[layers.records[map].id] = notes
end

---@param name string
---@param places integer how many arguments say where
local function watch_edit(name, places)
  local call = layers.Layer[name]
  layers.Layer[name] = function(layer, ...)
    call(layer, ...)
    local record = layers.records[layer]
    local notes, given = journals[record.id], { n = select("#", ...), ... }
    notes.serial = notes.serial + 1
    given.method, given.index, given.serial = name, record.index + 1, notes.serial
    notes.edits[name .. record.index .. " " .. table.concat(given, " ", 1, places)] = given
  end
end

function journal.install()
  for name, places in pairs { set = 2, set_value = 2, fill = 4 } do
    watch_edit(name, places)
  end
  local show = host.show_map_object
  function host.show_map_object(handle, id, index, visible)
    journals[id].shown[index] = visible
    return show(handle, id, index, visible)
  end
end

---@param old moth.Map
---@param new moth.Map
---@param swaps table<any, any>
function journal.replay(old, new, swaps)
  local before, after = maps.contents(old, "map"), maps.contents(new, "map")
  local notes, edits = journals[before.id], {}
  for i, look in ipairs(notes.looks) do
    local layer = before.layers[i]
    for name, value in next, swaps[layer] and look or {} do
      if layer[name] ~= value then
        swaps[layer][name] = layer[name]
      end
    end
  end
  for index, visible in next, notes.shown do
    local object = swaps[before.object_list[index + 1]]
    if object then
      host.show_map_object(host.self, after.id, after.index_of_object[object], visible)
    end
  end
  for _, edit in next, notes.edits do
    edits[#edits + 1] = edit
  end
  table.sort(edits, function(a, b)
    return a.serial < b.serial
  end)
  for _, edit in ipairs(edits) do -- one that no longer fits the map is dropped
    pcall(layers.Layer[edit.method], swaps[before.layers[edit.index]], unpack(edit, 1, edit.n))
  end
end

---A string that differs between two copies of a map that have been changed differently.
---@param map moth.Map
---@return string
function journal.digest(map)
  local contents = maps.contents(map, "map")
  local notes, parts = journals[contents.id], {}
  for place, edit in next, notes.edits do
    parts[#parts + 1] = string.format("%s %s %s", place, edit[edit.n], edit[edit.n - 1])
  end
  for index, visible in next, notes.shown do
    parts[#parts + 1] = index .. " " .. tostring(visible)
  end
  table.sort(parts)
  for i in ipairs(notes.looks) do
    for _, name in ipairs(LOOKS) do
      parts[#parts + 1] = tostring(contents.layers[i][name])
    end
  end
  return table.concat(parts, "\n")
end

return journal
