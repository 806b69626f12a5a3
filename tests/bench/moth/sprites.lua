-- The sprites of a scene file, which pixman-peer draws too, under a moving camera.
return function(path)
  local text = moth.read(path)
  local file, filter, start = text:match("^(%S+) (%S+)()")
  local Sprite = moth.kind { image = moth.image(file, { filter = filter, mipmaps = false }) }
  for x, y, rotation, scale in text:sub(start):gmatch("(%S+) (%S+) (%S+) (%S+)") do
    moth.spawn(Sprite, { x = tonumber(x), y = tonumber(y), rotation = tonumber(rotation), scale = tonumber(scale) })
  end
  function moth.update()
    local frame = moth.stats().frames + 1
    moth.teleport(moth.camera)
    moth.camera.x, moth.camera.y = 640 - frame % 16, 360 - frame % 16
  end
end
