-- Lines of 50 glyphs, none of which is ever shown twice. They are made before the timing starts.
local WORDS = { "Lantern", "moths", "drift", "over", "quiet", "fields", "at", "Twilight", "glowing", "AWAY" }

return function(glyphs, frames)
  local all, serial = {}, 10000
  for frame = 1, frames + 1 do
    all[frame] = {}
    for i = 1, glyphs / 50 do
      serial = serial + 1
      local line = serial .. ":"
      for word = 1, 24 do
        line = line .. " " .. WORDS[(serial * word + math.floor(serial / 7)) % #WORDS + 1]
      end
      local _, last = line:find(("%S%s*"):rep(49) .. "%S")
      all[frame][i] = { text = line:sub(1, last), x = i % 3 * 400, y = i * 7 % 700 }
    end
  end
  return all
end
