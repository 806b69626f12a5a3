local theme = require "theme"

local page = { title = "Mipmaps", caption = "Art that is drawn small neither breaks up nor shimmers" }

local Web = moth.kind { y = 56, color = theme.cream }

function Web:update(dt)
  self.rotation = self.rotation + 0.1 * dt
end

local function shrink(card, image)
  for i, scale in ipairs { 0.36, 0.25, 0.17, 0.11, 0.07 } do
    moth.spawn(Web, { parent = card, image = image, x = 110 * i - 20, scale = scale })
  end
end

function page.build(root)
  shrink(theme.card(root, "The default", 20, 62, 600, 124), moth.image("art/web.png"))
  shrink(theme.card(root, "mipmaps = false", 20, 198, 600, 124), moth.image("art/web.png", { mipmaps = false }))
end

return page
