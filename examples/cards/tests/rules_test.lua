local player = require "tests.player"
local rules = require "rules"

local function settle(game)
  for card in rules.spare_card, game do
    rules.move(game, card, game.homes[card.suit])
  end
end

-- Deals, and then keeps only the given piles: { [number] = "m4 f3" }.
local function arrange(piles)
  local game, cards = rules.deal(1), {}
  for _, pile in ipairs(game.piles) do
    for place = #pile, 1, -1 do
      pile[place] = nil
    end
  end
  for number, names in pairs(piles) do
    for name in names:gmatch("%w+") do
      local card, pile = player.card(game, name), game.piles[number]
      table.insert(pile, card)
      table.insert(cards, card)
      card.pile, card.place = pile, #pile
    end
  end
  game.cards = cards
  return game
end

test("every deal can be won with moves to spare", function(t)
  t:equal(#player.SOLUTIONS, #rules.DEALS)
  for number, solution in ipairs(player.SOLUTIONS) do
    local game = rules.deal(number)
    settle(game)
    for name, index in solution:gmatch("(%w+)>(%d+)") do
      local card, pile = player.card(game, name), game.piles[tonumber(index)]
      t:ok(rules.can_move(card, pile), ("deal %d: %s>%s"):format(number, name, index))
      rules.move(game, card, pile)
      settle(game)
    end
    t:equal({ #game.cards, rules.outcome(game), game.moves }, { 36, "won", 12 })
  end
end)

test("where a card may go", function(t)
  local game = arrange { "m5", "f5", "l6", "w9 f4 l3", "w2", [7] = "m9", [9] = "m1" }
  local function targets(name)
    local numbers = {}
    for number, pile in ipairs(game.piles) do
      numbers[#numbers + 1] = rules.can_move(player.card(game, name), pile) and number or nil
    end
    return numbers
  end
  t:equal(targets("f4"), { 1, 6 }, "a run needs another suit or an empty column")
  t:equal(targets("w2"), { 4, 6, 8 })
  t:equal(targets("m9"), { 6, 8 })
  t:equal(targets("w9"), {}, "buried")
  t:equal(targets("m1"), {}, "at home")
end)

test("a game with no move is lost", function(t)
  local game = arrange { "m1 m9", "f9", "l9", "w9", "m7", "f7", "l7", "w7" }
  t:equal(rules.outcome(game), "stuck")
end)

test("the last move may win", function(t)
  local game = arrange { "m1 m3", "m2" }
  game.moves = 1
  rules.move(game, player.card(game, "m3"), game.piles[7])
  settle(game)
  t:equal({ game.moves, rules.outcome(game) }, { 0, "won" })
end)
