-- One deal on the table, with dragging and dropping. When it is over, it sets `outcome` and calls `ended`.
local Candle = require "candle"
local Card = require "card"
local rules = require "rules"
local theme = require "theme"
local ui = require "ui"

local Board = moth.kind { number = 1, seconds = 0, busy = true }

local SCALE = { 0, 2, 3, 5, 7, 8, 10, 12, 15 } -- the semitone that each rank rings at home
local SPARKS = moth.emitter {
  image = "art/spark.png", burst = 14, destroy = true, shape = "ring", width = 170, height = 230, outward = true,
  life = { 0.4, 0.8 }, speed = { 100, 320 }, drag = 3, scale = { 0.3, 0.7 }, sizes = { 1, 0 },
  colors = { theme.CREAM, theme.GOLD },
}

-- Where a pile's card lies. A long column closes up to stay on the screen.
local function position(pile, place)
  local step = pile.role == "column" and math.min(62, math.floor(470 / math.max(1, #pile - 1))) or 0
  return pile.x, pile.y + step * math.max(0, place - 1)
end

function Board:init()
  self.game = rules.deal(self.number)
  for i, pile in ipairs(self.game.piles) do
    pile.x, pile.y = 430 + 212 * ((i - 1) % 6), pile.role == "column" and 470 or 165
  end
  for i, card in ipairs(self.game.cards) do
    moth.spawn(Card, card)
    card.parent, card.x, card.y, card.rotation = self, 960, 1300, i % 3 - 1
    local x, y = position(card.pile, card.place)
    card:fly_to(x, y, i * 0.03)
  end
  self.candle = moth.spawn(Candle, { parent = self, x = 170, y = 830 })
  self.counter = ui.label(self, self.game.moves, 170, 895, theme.heading, theme.GOLD)
  self.clock = ui.label(self, "", 1750, 140, theme.heading)
  ui.label(self, "moves left", 170, 955, theme.small, theme.MIST)
  ui.label(self, "Deal " .. self.number, 1750, 76, theme.small, theme.MIST)

  moth.start(self, function()
    for _ = 1, 12 do
      theme.sounds.lift:play()
      moth.wait(0.1)
    end
    self:settle()
  end)
end

function Board:lay_out()
  for _, card in ipairs(self.game.cards) do
    card:fly_to(position(card.pile, card.place))
  end
end

function Board:move(card, pile)
  rules.move(self.game, card, pile)
  self:lay_out()
  if pile.role == "home" then
    moth.after(self, 0.2, function()
      theme.sounds.home:play { pitch = 2 ^ (SCALE[card.rank] / 12), pan = pile.x / moth.width - 0.5 }
      moth.spawn { parent = self, emitter = SPARKS, x = pile.x, y = pile.y, layer = 1 }
    end)
  else
    theme.sounds.drop:play { pitch = 0.9 + 0.2 * math.random() }
    self.counter.text, self.counter.scale = self.game.moves, 1.4
    self.counter.color = self.game.moves <= 5 and 0xff7050 or theme.GOLD
    moth.tween(self.counter, 0.3, { scale = 1 }, { ease = "out_back" })
    moth.tween(self.candle, 0.4, { wax = self.game.moves / rules.DEALS[self.number].moves })
  end
end

-- Sends the spare cards home one by one, and then gives the player a turn or ends the game.
function Board:settle()
  self.busy = true
  moth.start(self, function()
    for card in rules.spare_card, self.game do
      moth.wait(0.12)
      self:move(card, self.game.homes[card.suit])
    end
    local outcome = rules.outcome(self.game)
    if outcome then
      moth.wait(0.5)
      self:finish(outcome)
    else
      self.busy = false
    end
  end)
end

function Board:make_wreath()
  for _, card in ipairs(self.game.cards) do
    card.order = (card.suit - 1) * 9 + card.rank
    local angle = 2 * math.pi * card.order / #self.game.cards
    local place = { x = 960 + 540 * math.sin(angle), y = 540 - 420 * math.cos(angle), rotation = angle, scale = 0.7 }
    moth.tween(card, 0.8, place, { ease = "out_back", delay = (9 - card.rank) * 0.06 })
  end
end

function Board:finish(outcome)
  if outcome == "won" then
    theme.sounds.win:play()
    self:make_wreath()
  else
    theme.sounds.lose:play()
    moth.camera:shake(8)
    self.candle:put_out()
  end
  self.outcome = outcome
  self.ended()
end

-- The nearest pile that would take the held card, if one is close enough.
function Board:target()
  local card, best, nearest = self.held, nil, 190
  for _, pile in ipairs(self.game.piles) do
    local x, last_y = position(pile, #pile)
    local distance = math.max(math.abs(card.x - x), pile.y - card.y, card.y - last_y - 60)
    if distance < nearest and (pile == card.pile or rules.can_move(card, pile)) then
      best, nearest = pile, distance
    end
  end
  return best ~= card.pile and best or nil
end

function Board:grab(card, x, y)
  if not rules.can_lift(card) then
    theme.sounds.refuse:play()
    card.rotation = 0.05
    moth.tween(card, 0.4, { rotation = 0 }, { ease = "out_elastic" })
    return
  end
  theme.sounds.lift:play()
  self.held, self.grip = card, { x = x, y = y, card_x = card.x, card_y = card.y, dragged = false }
  for i = card.place, #card.pile do
    card.pile[i]:pick_up()
  end
end

-- The held card follows the pointer, and the rest of its run trails behind.
function Board:drag(x, y)
  local grip, pile = self.grip, self.held.pile
  grip.dragged = grip.dragged or math.abs(x - grip.x) + math.abs(y - grip.y) > 12
  x, y = grip.card_x + x - grip.x, grip.card_y + y - grip.y
  for i = self.held.place, #pile do
    local card, follow = pile[i], i == self.held.place and 1 or 0.6
    local lean = math.max(-0.3, math.min(0.3, (x - card.x) * 0.008))
    card.rotation = card.rotation + (lean - card.rotation) * 0.25
    card.x, card.y = card.x + (x - card.x) * follow, card.y + (y - card.y) * follow
    x, y = card.x, card.y + 62
  end
end

-- A click with no drag sends a card home.
function Board:drop()
  local card = self.held
  local pile = not self.grip.dragged and self.game.homes[card.suit] or self:target()
  self.held = nil
  if pile and rules.can_move(card, pile) then
    self:move(card, pile)
    self:settle()
  else
    theme.sounds.drop:play { volume = 0.4 }
    self:lay_out()
  end
end

function Board:update(dt)
  local x, y = moth.input.mouse()
  if self.held then
    self:drag(x, y)
    if not moth.input.down("mouse_left") then
      self:drop()
    end
  elseif moth.input.pressed("mouse_left") and not self.busy then
    local object = moth.pick(x, y)
    if object and object.pile then
      self:grab(object, x, y)
    end
  end

  self.aim = self.held and self:target()
  for _, other in ipairs(self.game.cards) do
    other.marked = other.pile == self.aim and other.place == #other.pile
  end
  self.seconds = self.seconds + (self.busy and 0 or dt)
  self.clock.text = ui.minutes(self.seconds)
end

function Board:draw()
  if self.outcome == "won" then
    return
  end
  moth.gfx.rect(748, 22, 848, 288, { radius = 28, color = theme.PANEL })
  moth.gfx.rect(748, 22, 848, 288, { radius = 28, color = theme.GOLD, outline = 3 })
  for _, pile in ipairs(self.game.piles) do
    local color = pile == self.aim and theme.GOLD or theme.SLATE
    moth.gfx.rect(pile.x - 88, pile.y - 123, 176, 246, { radius = 14, color = theme.INK, alpha = 0.45 })
    moth.gfx.rect(pile.x - 88, pile.y - 123, 176, 246, { radius = 14, color = color, outline = 3 })
    if pile.role == "home" then
      moth.gfx.sprite(theme.suits[pile.suit], pile.x, pile.y, { scale = 0.4, color = theme.SUIT_COLORS[pile.suit] })
    elseif pile.role == "perch" then
      moth.gfx.text("perch", pile.x, pile.y, { font = theme.body, color = color, origin_x = 0.5, origin_y = 0.5 })
    end
  end
end

return Board
