-- Wins a game from the title screen, and prints its input as the lines of a replay. See record.py.
-- luacheck: read globals test
local player = require "tests.player"

test("win", function(real)
  local t, tick = {}, 1
  function t.mouse(_, x, y)
    real:mouse(x, y)
    print(("> mouse %d %d"):format(x, y))
  end
  function t.hold(_, name)
    real:hold(name)
    print("> down " .. name)
  end
  function t.release(_, name)
    real:release(name)
    print("> up " .. name)
  end
  function t.step(_, count)
    real:step(count)
    print(("> ticks %d %s"):format(tick, ("AA"):rep(count)))
    tick = tick + count
  end

  t:step(60)
  player.press(t, "Play")
  player.wait(t)
  player.play(t, player.SOLUTIONS[player.board().number])
  t:step(120)
  real:equal(player.board().outcome, "won")
  print("> text Luna") -- The test itself needs no name to go on.
  t:step(20)
  player.press(t, "Save")
end)
