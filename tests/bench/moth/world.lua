-- A square world of 16-pixel cells. The camera circles within its first 96 columns and rows.
return function(kind, side)
  side = tonumber(side)
  if kind == "map" then
    local map = moth.map { columns = side, rows = side, tile_width = 16, layers = { "all" }, tilesets = { "disc.png" } }
    map:layer("all"):fill(0, 0, side, side, 1)
    moth.spawn { map = map }
  else
    local Rock = moth.kind { image = moth.image("disc.png"):region(0, 0, 16, 16), static = true }
    for i = 0, side * side - 1 do
      moth.spawn(Rock, { x = i % side * 16, y = math.floor(i / side) * 16 })
    end
  end
  function moth.update()
    moth.camera.x, moth.camera.y = 768 + 100 * math.cos(moth.time()), 768 + 100 * math.sin(moth.time())
  end
end
