local stage = require "stage"

test("text keeps its place against a sprite as the camera pans", function(t)
  moth.spawn { image = "white.png", width = 4, height = 4, x = 10.4, y = 10.6, color = 0xff0000 }
  moth.spawn { text = "H", x = 30.3, y = 10.5, origin_x = 0.25, origin_y = 0.5 }
  for step = -15, 15 do
    moth.camera.x, moth.camera.y = step / 10, -step / 10
    local count, text = stage.find(t, 0xffffff)
    local sprite = stage.place_of(t, 0xff0000)
    t:equal({ count, text[1] - sprite[1], text[2] - sprite[2] }, { 17, 21, -1 })
  end
end)

test("text has no greys at any scale or angle", function(t)
  local label = moth.spawn { text = "Moth", x = 20, y = 20 }
  for _, look in ipairs { { 1.5, 0 }, { 2, 0 }, { 1, 0.4 }, { 30, 0 } } do
    label.scale, label.rotation = look[1], look[2]
    local lit = stage.find(t, 0xffffff)
    t:ok(lit > 0)
    t:equal(lit + stage.find(t, 0), moth.width * moth.height)
  end
end)
