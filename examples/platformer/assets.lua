-- What the whole game shares: the sheet, fonts, colours, sounds and layers of drawing.
local assets = {
  sheet = moth.sheet("art/sprites.json"),
  font = moth.font(nil, 12, { outline = 1, outline_color = 0x171225 }),
  sounds = {},
  CREAM = 0xfff6dc,
  AMBER = 0xf7ac62,
  LIME = 0xaed67a,
  GREY = 0x8a84ad,
  INK = 0x171225,
  layers = { light = 1, things = 2, hero = 3, water = 4, above = 5, hud = 10, menu = 11, curtain = 12 },
}
assets.big_font = assets.font:with { size = 24, shadow = { 0, 2 }, shadow_color = assets.INK }

for name in ("jump land firefly lamp stomp hurt splash select win lose waltz"):gmatch("%S+") do
  assets.sounds[name] = moth.sound("sounds/" .. name .. ".ogg")
end

for layer = assets.layers.hud, assets.layers.curtain do
  moth.layer(layer, { screen = true })
end

return assets
