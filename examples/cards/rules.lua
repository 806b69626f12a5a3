-- The patience itself, with no pictures. A pile is a list of cards, bottom first, and has a `role`.
local rules = {}

local SUITS = { m = 1, f = 2, l = 3, w = 4 } -- moon, flame, leaf, wing
local RANKS, COLUMNS, PERCHES = 9, 6, 2

rules.DEALS = moth.json.decode(moth.read("deals.json")) -- source/deals.py has solved each one.

local function put(card, pile)
  pile[#pile + 1] = card
  card.pile, card.place = pile, #pile
end

local function lies_on(card, under)
  return card.suit ~= under.suit and card.rank == under.rank - 1
end

function rules.deal(number)
  local deal = rules.DEALS[number]
  local game = { moves = deal.moves, cards = {}, piles = {}, homes = {} }
  for i = 1, COLUMNS + PERCHES do
    game.piles[i] = { role = i <= COLUMNS and "column" or "perch" }
  end
  for suit = 1, 4 do
    game.homes[suit] = { role = "home", suit = suit }
    table.insert(game.piles, game.homes[suit])
  end
  for letter, rank in deal.cards:gmatch("(%a)(%d)") do
    local card = { name = letter .. rank, suit = SUITS[letter], rank = tonumber(rank) }
    put(card, game.piles[#game.cards % COLUMNS + 1])
    table.insert(game.cards, card)
  end
  return game
end

-- A card can be lifted when the cards on it form a run.
function rules.can_lift(card)
  local pile = card.pile
  for i = card.place + 1, #pile do
    if not lies_on(pile[i], pile[i - 1]) then
      return false
    end
  end
  return pile.role ~= "home"
end

function rules.can_move(card, pile)
  if pile == card.pile or not rules.can_lift(card) then
    return false
  elseif pile.role == "column" then
    return #pile == 0 or lies_on(card, pile[#pile])
  elseif card.place < #card.pile then
    return false
  elseif pile.role == "perch" then
    return #pile == 0
  end
  return card.suit == pile.suit and card.rank == #pile + 1
end

-- Moves a card and those on it. Going home is free.
function rules.move(game, card, pile)
  local from, place = card.pile, card.place
  while from[place] do
    put(table.remove(from, place), pile)
  end
  if pile.role ~= "home" then
    game.moves = game.moves - 1
  end
end

-- Finds a card that can go home and that no other card could need to lie on.
function rules.spare_card(game)
  local lowest = RANKS
  for _, home in ipairs(game.homes) do
    lowest = math.min(lowest, #home)
  end
  for _, card in ipairs(game.cards) do
    local spare = card.rank <= math.max(2, lowest + 1) or game.moves == 0
    if spare and rules.can_move(card, game.homes[card.suit]) then
      return card
    end
  end
end

-- Gives "won", "dark" or "stuck", or nil while the game goes on.
function rules.outcome(game)
  local all_home = true
  for _, card in ipairs(game.cards) do
    all_home = all_home and card.pile.role == "home"
    for _, pile in ipairs(game.piles) do
      if rules.can_move(card, pile) and (game.moves > 0 or pile.role == "home") then
        return nil
      end
    end
  end
  return all_home and "won" or game.moves == 0 and "dark" or "stuck"
end

return rules
