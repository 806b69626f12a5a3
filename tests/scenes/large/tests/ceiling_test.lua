for _, count in ipairs { 16385, 65537, 200000 } do
  test(count .. " sprites of one pixel light as many pixels", function(t)
    local Dot = moth.kind { image = "white.png" }
    for i = 0, count - 1 do
      moth.spawn(Dot, { x = i % 640 + 0.5, y = math.floor(i / 640) + 0.5 })
    end
    t:step()
    t:ok(t:picture() == ("\255"):rep(3 * count) .. ("\0"):rep(3 * (640 * 360 - count)))
    t:equal({ moth.stats().sprites, moth.stats().draw_calls }, { count, 1 })
  end)
end
