-- The life of an object: spawning, reading, destroying.
local check = require "check"
local fields = require "fields"
local groups = require "groups"
local host = require "host"
local kinds = require "kinds"
local rosters = require "rosters"
local sections = require "sections"
local world = require "world"

local getmetatable, rawset, setmetatable = getmetatable, rawset, setmetatable
local self, EVERY_SECTION, SECTION_OF = host.self, sections.ALL, sections.OF_FIELD
local alive, readable, slots, live_slot = world.objects, world.readable, world.slots, world.live_slot

local objects = {}

local last_serial = 0
---Objects that died in this tick, and their slots.
---@type moth.Object[], integer[]
local dead, dead_slots = {}, {}
---Static objects that were teleported in this tick.
---@type integer[]
local thawed = {}

---@param object moth.Object
---@param slot integer
local function remove(object, slot)
  local group = world.groups[slot] --[[@as Group]]
  alive[slot], readable[slot], world.serials[slot] = false, false, 0
  group.has_gaps = true
  dead[#dead + 1], dead_slots[#dead_slots + 1] = object, slot
  rosters.note(group, slot)
  host.drop(self, slot)
end

local function check_parents()
  local culprit = host.check_parents(self)
  if culprit ~= 0 then
    local label = fields.label(alive[math.abs(culprit)] or {}, "parent")
    if culprit > 0 then
      check.fail("%s makes a cycle: the object is among its own ancestors", label)
    end
    check.fail("%s makes a family more than %d deep", label, host.max_depth)
  end
end

---@param object moth.Object
---@param slot integer
local function read_first(object, slot)
  sections.read(object, slot, EVERY_SECTION)
  if object.parent then
    check_parents()
  end
end

---@param object moth.Object
---@param name string
local function call_method(object, name)
  local method = object[name]
  if method then
    if not check.is_callable(method) then
      fields.reject(object, name, "a function")
    end
    method(object)
  end
end

---Makes a table an object, runs its `init`, and returns it. It first updates in the next tick.
---@param kind table may be left out
---@param object? table
---@return moth.Object
---@overload fun(object?: table): moth.Object
function objects.spawn(kind, object)
  ---@type table?
  local chosen = kind
  if not kinds.groups[kind] then
    if object ~= nil then
      check.wrong(kind, "moth.spawn: the kind", "what moth.kind returned")
    end
    chosen, object = nil, kind
  end
  object = check.type(object == nil and {} or object, "table", "moth.spawn: the fields") --[[@as table]]
  if live_slot(object) or kinds.groups[object] then
    check.fail("moth.spawn: that table is already an object or a kind; each needs its own")
  end

  local site = host.where() or false
  local group = kinds.adopt(object, chosen)
  local slot = host.add(self)
  last_serial = last_serial + 1
  alive[slot], readable[slot], slots[object] = object, object, slot
  world.serials[slot], world.groups[slot], world.sites[slot] = last_serial, group, site
  groups.add(group, slot)
  rosters.note(group, slot)

  call_method(object, "init")
  if alive[slot] then
    readable[slot] = object
    -- A game that catches the error is not left with an object that fails every tick.
    local ok, reason = pcall(read_first, object, slot)
    if not ok then
      remove(object, slot)
      error(reason, 0)
    end
  end
  return object
end

---@param parent moth.Object
---@param slot integer
local function destroy_children(parent, slot)
  local children = {}
  local child = host.first_child(self, slot)
  while child ~= 0 do
    children[#children + 1] = alive[child] and child or nil
    child = host.next_child(self, child)
  end
  world.sort_by_spawn(children)
  for _, child_slot in ipairs(children) do
    local object = alive[child_slot]
    if object and (rawequal(object.parent, parent) or not readable[child_slot]) then
      objects.destroy(object)
    end
  end
end

---Runs the object's `destroyed`, then destroys its children. A second call does nothing.
---@param object moth.Object
function objects.destroy(object)
  local slot = live_slot(check.type(object, "table", "moth.destroy: the object"))
  if slot then
    remove(object, slot)
    call_method(object, "destroyed")
    if host.first_child(self, slot) ~= 0 then
      destroy_children(object, slot)
    end
  end
end

---Whether a value is an object that has not been destroyed.
---@param object any
---@return boolean
function objects.is_alive(object)
  return live_slot(object) ~= nil
end

---@param object any
---@param what string
---@return integer slot
function objects.check(object, what)
  return live_slot(object) or check.wrong(object, what, "a live object") or 0
end

---@param object moth.Object
function objects.teleport(object)
  local slot = objects.check(object, "moth.teleport: the argument")
  host.teleport(self, slot)
  if not readable[slot] then
    thawed[#thawed + 1] = slot
  end
end

local function read_thawed()
  for i = #thawed, 1, -1 do
    local slot = thawed[i]
    local object, group = alive[slot], world.groups[slot]
    thawed[i] = nil
    if object and group then
      readable[slot] = object
      host.teleport(self, slot)
      sections.read(object, slot, EVERY_SECTION)
      if readable[slot] or object.update then
        groups.add(group, slot)
        group.unsorted = true
      end
    end
  end
end

---Brings the host up to date with every object.
function objects.read()
  read_thawed()
  groups.read()
  check_parents()
end

---Brings the host up to date with one object and its ancestors.
---@param object any
---@param what string
---@return integer slot
function objects.refresh(object, what)
  local slot = objects.check(object, what)
  if host.showing(self) ~= 0 then
    return slot
  end
  read_thawed()
  for _ = 1, host.max_depth do
    local at = slots[object]
    if not at then
      break
    elseif readable[at] then
      sections.read(object, at, EVERY_SECTION)
    end
    object = object.parent
  end
  check_parents()
  return slot
end

function objects.destroy_orphans()
  local orphans, at = world.orphans, 1
  while orphans[at] do
    local object = orphans[at]
    if object.parent and not live_slot(object.parent) then
      objects.destroy(object)
    end
    at = at + 1
  end
  for i = at - 1, 1, -1 do
    orphans[i] = nil
  end
end

---Lets go of the objects that died in this tick.
function objects.sweep()
  groups.sweep()
  for i = #dead, 1, -1 do
    local object, slot = dead[i], dead_slots[i]
    if slots[object] == slot then
      slots[object] = nil
    end
    world.detach(slot)
    world.groups[slot], dead[i], dead_slots[i] = false, nil, nil
  end
  host.sweep(self)
end

-- A game's `rawset` and `setmetatable` could change an object unseen, so they tell its group.

---@param t table
---@param key any
---@param value any
---@return table
function objects.rawset(t, key, value)
  local group = SECTION_OF[key] and world.groups[slots[t]]
  if group then
    groups.watch(group, key)
  end
  return rawset(t, key, value)
end

---@param t table
---@param metatable? table
---@return table
function objects.setmetatable(t, metatable)
  local group = getmetatable(t) ~= nil and world.groups[slots[t]]
  setmetatable(t, metatable)
  if group then
    kinds.stand_alone(t, group)
  end
  return t
end

return objects
