-- Text that changes in each frame, drawn with moth.gfx.text.
return function(glyphs, path)
  local frames, frame, look = require "wording"(tonumber(glyphs), 60), 0, { font = moth.font(path, 12) }
  function moth.update()
    frame = frame + 1
  end
  function moth.draw()
    for _, line in ipairs(frames[frame]) do
      moth.gfx.text(line.text, line.x, line.y, look)
    end
  end
end
