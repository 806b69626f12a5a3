-- A tour of what Moth draws. Each file in pages/ shows one feature, and can be read by itself.
-- Start on a page with, for example: moth examples/gallery -- particles
local book = require "book"

function moth.load(arguments)
  book.open(arguments[1] or "welcome")
end

function moth.update()
  if moth.input.pressed("next") then
    book.turn(1)
  elseif moth.input.pressed("previous") then
    book.turn(-1)
  elseif moth.input.pressed("escape") then
    moth.quit()
  elseif moth.input.pressed("mouse_left") then
    local target = moth.pick(moth.input.mouse())
    if target and target.clicked then
      target:clicked()
    end
  end
end
