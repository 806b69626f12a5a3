-- The colours, fonts and sounds that the whole game shares.
local body = moth.font("art/moth-sans.ttf", 36, { fallbacks = { moth.font() } }) -- Names may have accents.

local theme = {
  INK = 0x0e1126,
  PANEL = 0x232952,
  SLATE = 0x394178,
  MIST = 0xa3acdc,
  CREAM = 0xf8efdc,
  GOLD = 0xf2bd5c,
  SUIT_COLORS = { 0x3a56b8, 0xd2492a, 0x23835f, 0x8c3f9c },
  suits = moth.image("art/suits.png"):grid(256, 256),

  body = body,
  small = body:with { size = 28 },
  heading = body:with { size = 72 },
  title = body:with { size = 168, shadow = { 0, 8 }, shadow_color = 0x0e1126 },
  rank = body:with { size = 56, sdf = true }, -- Distance fields stay smooth while a card turns.
  sounds = {},
}

for _, name in ipairs { "click", "drop", "home", "lift", "lose", "refuse", "waltz", "win" } do
  theme.sounds[name] = moth.sound("sound/" .. name .. ".ogg")
end

return theme
