for _, name in ipairs(require("book").names) do
  test("the page on " .. name, function(t)
    require("book").open(name)
    t:step(100)
    t:snapshot(name)
  end)
end

test("tiles, sprites, text, shapes and particles take at most 3 draw calls", function(t)
  t:step(60)
  local shown = {}
  for _, object in ipairs(moth.objects()) do
    for _, field in ipairs { "map", "image", "animation", "text", "draw", "emitter" } do
      shown[field] = shown[field] or object[field] ~= nil
    end
  end
  t:equal(shown, { map = true, image = true, animation = true, text = true, draw = true, emitter = true })
  t:picture()
  t:ok(moth.stats().sprites > 200)
  t:ok(moth.stats().draw_calls <= 3)
end)
