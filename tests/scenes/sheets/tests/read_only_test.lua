local function values()
  local sheet = moth.sheet "strip.json"
  local map = moth.map { columns = 2, rows = 3, tile_width = 4, tilesets = { "strip.png" } }
  return {
    [moth.image "strip.png"] = "width height",
    [moth.image("strip.png"):grid(1, 1)[1]] = "width height",
    [moth.canvas(2, 3)] = "width height",
    [moth.font()] = "size line_height baseline",
    [sheet] = "frames animations slices scale",
    [sheet.frames[1]] = "width height name sheet",
    [sheet.slices.hand] = "x y width name",
    [sheet:animation()] = "frames duration sheet",
    [map] = "width height columns rows tile_width orientation infinite layers objects properties",
    [map.layers[1]] = "name type columns rows tile_height",
  }
end

test("the fields of an asset cannot be overwritten or removed", function(t)
  for value, names in pairs(values()) do
    for name in names:gmatch "%S+" do
      local before = value[name]
      t:ok(before ~= nil, name)
      t:fails(function() value[name] = 7 end, "the field " .. name .. " of a")
      t:fails(function() value[name] = nil end, "is read-only")
      t:ok(rawequal(value[name], before), name)
    end
  end
end)

test("a game may put fields of its own on an asset", function(t)
  for value in pairs(values()) do
    t:equal(value.mine, nil)
    value.mine = 1
    value.mine = value.mine + 1
    t:equal(value.mine, 2)
  end
end)
