-- The built-in font shows a box for a Hebrew letter, so colours tell where each piece of a text went.
local stage = require "stage"

local RED, GREEN, BLUE = 0xff0000, 0x00ff00, 0x0000ff
local ALEF, ACUTE, SOFT_HYPHEN, LINE_SEPARATOR = "א", utf8.char(0x301), utf8.char(0xad), utf8.char(0x2028)

local function picture_of(t, fields)
  local object = moth.spawn(fields)
  local picture = t:picture()
  moth.destroy(object)
  return picture
end

local function assert_lines(t, fields, lines)
  t:ok(picture_of(t, fields) == picture_of(t, { text = lines }), lines)
end

local function assert_left_to_right(t, ...)
  local left = -1
  for _, color in ipairs { ... } do
    t:ok(stage.place_of(t, color)[1] > left, ("%06x"):format(color))
    left = stage.place_of(t, color)[1]
  end
end

test("equivalent spellings look and measure alike", function(t)
  assert_lines(t, { text = "cafe" .. ACUTE .. " " .. utf8.char(0x212b, 0x212a) }, "café ÅK")
  assert_lines(t, { text = { "cafe", ACUTE } }, "café")
  t:equal({ moth.font():measure("e" .. ACUTE) }, { moth.font():measure("é") })
end)

test("lines break where Unicode allows", function(t)
  local function width_of(text)
    return (moth.font():measure(text))
  end
  assert_lines(t, { text = "Tu as gagné !", width = width_of("Tu as gagné ") }, "Tu as\ngagné !")
  assert_lines(t, { text = "this and/or", width = width_of("this and/o") }, "this and/\nor")
  assert_lines(t, { text = "pay ( 5 )", width = width_of("pay ( 5") }, "pay\n( 5 )")
  assert_lines(t, { text = "one " .. utf8.char(0x2066) .. "two", width = width_of("one tw") }, "one\ntwo")
  assert_lines(t, { text = "il dit « oui", width = width_of("il dit « o"), language = "fr" }, "il dit\n« oui")
  assert_lines(t, { text = "한 한한한", width = width_of("한 한한") }, "한 한한\n한")
  assert_lines(t, { text = "한 한한한", width = width_of("한 한한"), language = "ko-KR" }, "한\n한한한")
end)

test("every separator ends a line", function(t)
  for _, code in ipairs { 11, 12, 0x85, 0x2028, 0x2029 } do
    local text = ("a_b__c_"):gsub("_", utf8.char(code))
    assert_lines(t, { text = text }, "a\nb\n\nc")
    t:equal(select(3, moth.font():measure(text)), 5)
  end
  moth.draw = function()
    moth.gfx.text(LINE_SEPARATOR:rep(10) .. "H", 0, -120, { color = RED })
  end
  t:equal(stage.place_of(t, RED), { 0, 3, 5, 7 })
end)

test("a narrow no-break space is blank, and holds", function(t)
  local text = "H H" .. utf8.char(0x202f) .. "H"
  moth.spawn { text = text, color = RED }
  t:equal({ stage.find(t, RED) }, { 3 * 17, { 0, 3, 6 + 4 + 6 + 2 + 5, 7 } })
  t:equal({ moth.font():measure(text, 20) }, { 14, 24, 2 })
end)

test("a soft hyphen shows only where it breaks a line, and if it fits", function(t)
  local word = "HH" .. SOFT_HYPHEN .. "HH" .. SOFT_HYPHEN .. "HH"
  assert_lines(t, { text = word }, "HHHHHH")
  assert_lines(t, { text = word, width = 29 }, "HHHH-\nHH")
  assert_lines(t, { text = word, width = 28 }, "HH-\nHHHH")
end)

test("a word that is cut keeps its graphemes whole", function(t)
  local flag, family = utf8.char(0x1f1eb, 0x1f1f7), utf8.char(0x1f469, 0x200d, 0x1f467)
  t:equal(select(3, moth.font():measure("q" .. ACUTE .. ACUTE .. flag .. flag .. family, 0)), 4)
end)

test("columns of Hebrew run from the right, on tab stops", function(t)
  local label = moth.spawn { text = { RED, ALEF, GREEN, "\t" .. ALEF, BLUE, "\t" .. ALEF }, width = 100 }
  t:equal({ stage.place_of(t, RED)[1], stage.place_of(t, GREEN)[1], stage.place_of(t, BLUE)[1] }, { 94, 78, 62 })
  label.direction = "ltr"
  t:equal({ stage.place_of(t, RED)[1], stage.place_of(t, GREEN)[1], stage.place_of(t, BLUE)[1] }, { 0, 16, 32 })
end)

test("an isolate keeps a name from reordering what follows it", function(t)
  local label = moth.spawn { text = { RED, "H ", GREEN, ALEF, BLUE, ": 5" } }
  assert_left_to_right(t, RED, BLUE, GREEN)
  label.text[4] = utf8.char(0x2068) .. ALEF .. utf8.char(0x2069)
  assert_left_to_right(t, RED, GREEN, BLUE)
end)

test("a line separator does not start a paragraph", function(t)
  moth.spawn { text = { ALEF .. LINE_SEPARATOR, RED, "H", GREEN, "\nH" }, width = 100 }
  t:equal({ stage.place_of(t, RED)[1], stage.place_of(t, GREEN)[1] }, { 94, 0 })
end)

test("the direction is the text's, or else the font's, or else the first letter's", function(t)
  local label = moth.spawn { text = { RED, "H ", GREEN, ALEF } }
  assert_left_to_right(t, RED, GREEN)
  label.direction = "rtl"
  assert_left_to_right(t, GREEN, RED)
  label.direction, label.font = nil, moth.font():with { direction = "rtl" }
  assert_left_to_right(t, GREEN, RED)
  label.direction = "auto"
  assert_left_to_right(t, RED, GREEN)
  label.visible = false
  moth.draw = function()
    moth.gfx.text(label.text, 0, 0, { direction = "rtl" })
  end
  assert_left_to_right(t, GREEN, RED)
end)

test("a game may have a direction and a language of its own", function(t)
  for _, own in ipairs { -1, 0 / 0, "left", "English", true, { x = 1 } } do
    assert_lines(t, { text = "H!", direction = own, language = own }, "H!")
  end
end)
