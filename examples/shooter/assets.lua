-- Pictures, sounds, fonts and draw layers.
local assets = { sheet = moth.sheet("art/sprites.json"), sounds = {} }

for _, name in ipairs { "shoot", "hit", "banish", "volley", "ember", "hurt" } do
  assets.sounds[name] = moth.sound("sounds/" .. name .. ".wav")
end
for _, name in ipairs { "flare", "toll", "roar", "win", "lose", "night", "boss" } do
  assets.sounds[name] = moth.sound("sounds/" .. name .. ".ogg")
end

assets.small = moth.font(nil, 12, { outline = 1, outline_color = 0x1a1426 })
assets.large = assets.small:with { size = 24, outline = 2 }

-- Whatever is in front of the darkness shines by itself.
assets.layers = { ground = 0, shadows = 1, standing = 2, darkness = 3, shining = 4, bullets = 5, hud = 6 }
moth.layer(assets.layers.standing, { sort = "y" })
moth.layer(assets.layers.darkness, { screen = true })
moth.layer(assets.layers.hud, { screen = true })

function assets.play_music(name)
  moth.bus("music"):stop(1)
  assets.sounds[name]:play { bus = "music", loop = true, fade_in = 1 }
end

return assets
