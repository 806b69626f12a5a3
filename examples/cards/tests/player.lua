-- Plays with the mouse, as a person would. It uses only t:mouse, t:hold, t:release and t:step.
local player = {}

player.SOLUTIONS = moth.json.decode(moth.read("tests/solutions.json"))

function player.board()
  return moth.objects(require "board")[1]
end

function player.card(game, name)
  for _, card in ipairs(game.cards) do
    if card.name == name then
      return card
    end
  end
end

-- Waits until the cards lie still and it is the player's turn, or the game has ended.
function player.wait(t)
  repeat
    t:step(20)
  until not player.board().busy or player.board().outcome
end

-- Presses at one point, and carries to another without letting go.
function player.carry(t, x, y, to_x, to_y)
  t:mouse(x, y)
  t:hold("mouse_left")
  for i = 1, 6 do
    t:step(1)
    t:mouse(math.floor(x + (to_x - x) * i / 6), math.floor(y + (to_y - y) * i / 6))
  end
  t:step(1)
end

function player.drag(t, x, y, to_x, to_y)
  player.carry(t, x, y, to_x, to_y)
  t:release("mouse_left")
  t:step(1)
end

function player.press(t, label)
  local buttons = moth.objects(require("ui").Button)
  for i = #buttons, 1, -1 do
    if buttons[i].label == label then
      local x, y = moth.to_world(buttons[i], 0, 0)
      player.drag(t, x, y, x, y)
      t:step(20)
      return
    end
  end
  error("no button says " .. label)
end

-- Makes moves such as "m4>7 f2>3": a card, and the number of the pile that it goes to.
function player.play(t, moves)
  local game = player.board().game
  for name, number in moves:gmatch("(%w+)>(%d+)") do
    local card, pile = player.card(game, name), game.piles[tonumber(number)]
    local target = pile[#pile] or pile
    player.drag(t, card.x, card.y - 110, target.x, target.y - 80)
    player.wait(t)
  end
end

return player
