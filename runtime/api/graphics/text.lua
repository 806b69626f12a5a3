-- The text of objects, and `moth.gfx.text`.
local check = require "check"
local fields = require "fields"
local fonts = require "fonts"
local host = require "host"
local draw_options = require "draw_options"
local schema = require "schema"
local world = require "world"

local type, number, handles, handle_for, prepare = type, check.number, fonts.handles, fonts.handle_for, fonts.prepare
local self, place, drawing = host.self, host.place, host.drawing
local set_text, draw_text = host.set_text, host.draw_text
local check_params = draw_options.checker("moth.gfx.text", "font align direction language")

local text = {}

local IMMEDIATE, NO_IMAGE, OUTSIDE_FRAME = draw_options.IMMEDIATE, 0, schema.STAGE.none
local ALIGNS, START = schema.ALIGN, schema.ALIGN_START

---@param source table
---@return userdata font, integer align
local function read_style(source)
  local font, align = source.font, source.align
  if font and not handles[font] then
    fields.reject(source, "font", "a font from moth.font")
  end
  return handle_for(font, source.direction, source.language),
    align and (ALIGNS[align] or fields.reject(source, "align", check.choices(ALIGNS))) or START
end

---By slot: the fields as the host last saw them.
local texts, text_fonts, aligns = world.attachment(), world.attachment(), world.attachment()
local directions, languages = world.attachment(), world.attachment()

---@param object table
---@param slot integer
local function update(object, slot)
  local value = object.text
  local prepared, fault = prepare(value)
  if not prepared then
    check.fail("%s %s", fields.label(object, "text"), fault)
  end
  local font, align = read_style(object)
  set_text(prepared, font, align, slot)
  texts[slot], text_fonts[slot], aligns[slot] = value, object.font, object.align
  directions[slot], languages[slot] = object.direction, object.language
end

---Spans can change in place, so they are handed over each time, and the host compares them.
---@param object table
---@param slot integer
function text.read(object, slot)
  local value = object.text
  if value then
    local same = value == texts[slot]
      and object.font == text_fonts[slot]
      and object.align == aligns[slot]
      and object.direction == directions[slot]
      and object.language == languages[slot]
    if not same or type(value) == "table" then
      update(object, slot)
    end
  elseif texts[slot] then
    texts[slot], text_fonts[slot], aligns[slot], directions[slot], languages[slot] = nil, nil, nil, nil, nil
    host.clear_component(self, slot, schema.COMPONENT.text)
  end
end

---How text looks. `width` wraps it, and is the width that it is aligned in.
---@class moth.TextFields: moth.SpriteFields
---@field font? moth.Font from `moth.font` (default: the built-in one)
---@field align? moth.Align within `width` (default: the side that each paragraph reads from)
---@field direction? moth.Direction|any of each paragraph; any other value is ignored (default: the font's)
---@field language? string|any a tag such as `"ja"`; any other value is ignored (default: the font's)

---Draws text with its top left corner at `x`, `y`.
---@param value moth.Text
---@param x number
---@param y number
---@param params? moth.TextFields|moth.Object
function text.draw(value, x, y, params)
  number(x, "moth.gfx.text: x")
  number(y, "moth.gfx.text: y")
  local font, align
  if params ~= nil then
    check_params(params)
    font, align = read_style(params)
    place(self, IMMEDIATE, x, y)
    fields.turn(params, IMMEDIATE)
    fields.paint(params, IMMEDIATE)
    fields.shape_with(params, IMMEDIATE, NO_IMAGE)
  end
  local prepared, fault = prepare(value)
  if not prepared then
    check.fail("moth.gfx.text: the text %s", fault)
  elseif drawing(self) == OUTSIDE_FRAME then
    draw_options.fail_outside_drawing()
  elseif font then
    draw_text(prepared, font, align)
  else
    draw_text(prepared, fonts.built_in_handle(), START, x, y)
  end
end

return text
