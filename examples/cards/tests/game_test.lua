local player = require "tests.player"

local function start(t)
  require("screens").play(89)
  player.wait(t)
  return player.board().game
end

local function shows(text)
  for _, object in ipairs(moth.objects()) do
    if object.text == text then
      return true
    end
  end
end

-- Leaves out the layers behind the subject, which would make a golden much larger.
local function snapshot(t, name, layer)
  for _, object in ipairs(moth.objects()) do
    object.visible = object.parent ~= nil or (object.layer or 0) >= layer
  end
  t:step()
  t:snapshot(name)
end

test("a run is dragged as one, and burns the candle", function(t)
  local game = start(t)
  player.play(t, "m3>3 l3>11 w7>7 f9>8")
  local moves, four, three = game.moves, player.card(game, "w4"), player.card(game, "m3")
  player.carry(t, four.x, four.y - 110, 520, 660)
  t:ok(player.board().aim == game.piles[1])
  snapshot(t, "drag", 0)
  t:release("mouse_left")
  player.wait(t)
  t:equal({ four.x, three.x, three.y - four.y, game.moves }, { 430, 430, 62, moves - 1 })
end)

test("a card that does not fit flies back, at no cost", function(t)
  local game = start(t)
  local moves, card = game.moves, player.card(game, "w6")
  local x, y = card.x, card.y
  player.play(t, "w6>9")
  t:equal({ card.x, card.y, game.moves, #t:sounds("sound/drop.ogg") }, { x, y, moves, 1 })
end)

test("a buried card refuses to be lifted", function(t)
  local card = start(t).piles[3][1]
  player.carry(t, card.x, card.y - 110, 430, 100)
  t:equal({ card.y, #t:sounds("sound/refuse.ogg") }, { 470, 1 })
end)

test("a click sends a card home for free", function(t)
  local game = start(t)
  player.play(t, "m3>3")
  local moves, card = game.moves, player.card(game, "l3")
  t:click(card.x, card.y)
  player.wait(t)
  t:equal({ card.pile.role, game.moves }, { "home", moves })
end)

test("a dialog stops the clock, and shields the cards", function(t)
  local card = player.card(start(t), "w6")
  player.press(t, "How to play")
  local seconds = player.board().seconds
  player.play(t, "w6>7")
  t:equal({ card.pile.role, player.board().seconds }, { "column", seconds })
end)

test("the candle burns out, and the deal can be tried again", function(t)
  local game = start(t)
  local moves = game.moves
  for i = 1, moves do
    player.play(t, "w6>" .. 7 + i % 2)
  end
  t:step(120)
  t:ok(shows("The candle is out"))
  t:equal({ player.board().candle.light, #t:sounds("sound/lose.ogg") }, { 0, 1 })
  player.press(t, "Try again")
  t:equal({ player.board().number, player.board().game.moves }, { 89, moves })
end)

test("settings take effect, and are kept", function(t)
  t:step(90)
  player.press(t, "Settings")
  player.drag(t, 1136, 446, 1010, 460)
  player.drag(t, 1208, 542, 1500, 542)
  t:click(1228, 638)
  t:step(60)
  snapshot(t, "settings", 2)
  player.press(t, "Done")
  t:restart()
  t:near({ moth.bus("music").volume, moth.bus("effects").volume, moth.window.fullscreen }, { 0.25, 1, true })
end)

test("a name is typed, mended and cut to fit", function(t)
  start(t)
  require("dialogs").won(function() end, { deal = 1, moves = 0, seconds = 61, score = 739 })
  t:step(20)
  t:type("Zoë")
  t:tap("backspace")
  t:type(("e"):rep(100))
  t:tap("enter")
  local name = moth.save.read("results")[1].name
  t:ok(name:match("^Zoe+$") and #name > 8 and #name < 20, name)
end)

test("the table keeps the seven best, in order", function(t)
  local saved, scores = require "saved", {}
  for _, score in ipairs { 5, 1, 8, 3, 7, 2, 6, 4 } do
    saved.add_result { score = score }
  end
  t:restart()
  for place, result in ipairs(require("saved").results) do
    scores[place] = result.score
  end
  t:equal(scores, { 8, 7, 6, 5, 4, 3, 2 })
  t:equal(require("saved").place_for(2), nil)
end)

test("the recording wins, and signs the table", function(t)
  t:replay("tests/win.replay")
  t:equal(moth.objects(require "board")[1].outcome, "won")
  t:equal(moth.save.read("results")[1].name, "Luna")
  t:ok(shows("Best results"))
  t:ok(t:loudness(60) > 0.005)
end)
