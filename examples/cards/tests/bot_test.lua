-- Wins a game from the title screen.
local function play(t)
  local player = require "tests.player"
  t:step(60)
  player.press(t, "Play")
  player.wait(t)
  player.play(t, player.SOLUTIONS[player.board().number])
  t:step(120)
  t:equal(player.board().outcome, "won")
  t:type "Luna"
  t:step(20)
  player.press(t, "Save")
end

test("a bot wins, and with --update makes the recording", function(t)
  t:record("tests/win.replay", play)
end)
