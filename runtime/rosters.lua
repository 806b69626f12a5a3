-- `moth.objects`. Each kind has a roster, from which a list is made when a game asks.
local check = require "check"
local kinds = require "kinds"
local world = require "world"

local serials = world.serials

---@class Roster
---@field slots integer[] in spawn order, and some have died
---@field serials integer[] tell a live entry from a slot that was used again
---@field dead integer
---@field list? moth.Object[] what the game is given, until something changes

local rosters = {}

---Stands above every kind.
---@type { roster?: Roster }
local everything = {}

---@param owner { roster?: Roster } a Group, or `everything`
---@return Roster
local function roster_of(owner)
  owner.roster = owner.roster or { slots = {}, serials = {}, dead = 0 }
  return owner.roster
end

local function refuse()
  check.fail("the list from moth.objects is read-only; copy it to change it")
end
local READ_ONLY = { __newindex = refuse }

---@param list table
function rosters.refuse(list)
  if getmetatable(list) == READ_ONLY then
    refuse()
  end
end

---@param roster Roster
local function prune(roster)
  local slots, own_serials, kept = roster.slots, roster.serials, 0
  for i = 1, #slots do
    if serials[slots[i]] == own_serials[i] then
      kept = kept + 1
      slots[kept], own_serials[kept] = slots[i], own_serials[i]
    end
  end
  for i = #slots, kept + 1, -1 do
    slots[i], own_serials[i] = nil, nil
  end
  roster.dead = 0
end

---@param roster Roster
---@param slot integer
local function note(roster, slot)
  roster.list = nil
  if serials[slot] ~= 0 then
    local count = #roster.slots + 1
    roster.slots[count], roster.serials[count] = slot, serials[slot]
    return
  end
  roster.dead = roster.dead + 1
  if roster.dead * 2 > #roster.slots then
    prune(roster)
  end
end

---Call it after a spawn and after a death.
---@param group? Group
---@param slot integer
function rosters.note(group, slot)
  note(roster_of(everything), slot)
  while group do
    note(roster_of(group), slot)
    group = group.base
  end
end

---The live objects of a kind and its subkinds, or all of them, in spawn order. The list is
---read-only and never changes, so it is safe to spawn and destroy while walking it.
---@param kind? table
---@return moth.Object[]
function rosters.list(kind)
  local owner = kind == nil and everything or kinds.groups[kind] or kinds.find_class(kind)
  if not owner then
    check.wrong(kind, "moth.objects: the kind", "what moth.kind returned, or a class")
  end
  local roster = roster_of(owner)
  -- `table.remove` gets past the metatable.
  if not roster.list or #roster.list ~= #roster.slots then
    prune(roster)
    local list, slots = {}, roster.slots
    for i = 1, #slots do
      list[i] = world.objects[slots[i]]
    end
    roster.list = setmetatable(list, READ_ONLY)
  end
  return roster.list
end

return rosters
