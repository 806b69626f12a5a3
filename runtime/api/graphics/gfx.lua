-- Drawing from draw callbacks.
local check = require "check"
local fields = require "fields"
local host = require "host"
local images = require "images"
local draw_options = require "draw_options"
local shapes = require "shapes"

local self, ids, number = host.self, images.ids, check.number
local place, draw_image, draw_immediate = host.place, host.draw_image, host.draw_immediate
local check_look = draw_options.checker("moth.gfx.sprite", "")
local IMMEDIATE = draw_options.IMMEDIATE

---Draws by hand, inside `moth.draw`, `canvas:draw` or an object's `draw`.
---@class moth.gfx
local gfx = {}

---Draws an image, with its middle at `x`, `y` unless `look` or the frame has another origin.
---@param image string|moth.Image
---@param x number
---@param y number
---@param look? moth.SpriteFields|moth.Object
function gfx.sprite(image, x, y, look)
  local id = ids[image] or images.id_of(image, "moth.gfx.sprite: the image")
  number(x, "moth.gfx.sprite: x")
  number(y, "moth.gfx.sprite: y")
  local drawn
  if look == nil then
    drawn = draw_image(self, id, x, y)
  else
    check_look(look)
    place(self, IMMEDIATE, x, y)
    fields.turn(look, IMMEDIATE)
    fields.paint(look, IMMEDIATE)
    fields.shape_with(look, IMMEDIATE, id)
    drawn = draw_immediate(self)
  end
  if not drawn then
    draw_options.fail_outside_drawing()
  end
end

gfx.rect, gfx.circle, gfx.line, gfx.polygon = shapes.rect, shapes.circle, shapes.line, shapes.polygon
gfx.text = require("text").draw
gfx.clip = require("clips").draw

return gfx
