-- The objects of one kind or class, which are updated and read together.
local host = require "host"
local profile = require "profile"
local schema = require "schema"
local shared_loops = profile.loops(require "loops")
local world = require "world"

local DEFAULTS, NAMES, SECTION_OF = schema.DEFAULTS, schema.FIELD_NAMES, schema.SECTION_OF

---@class Group
---@field slots integer[] in spawn order; without static objects that have no `update`
---@field count integer of `slots`, which `#` would have to search for
---@field updating integer how many of them were there when the tick began
---@field live table<string, boolean> the sections in which an object can differ from when it was spawned
---@field owned table<string, true> the fields in which an object can differ from its kind
---@field shared Shared the kind's values of the others
---@field loops Loops
---@field visits integer made by the shared loops
---@field prefetches boolean the loops fetch objects into the cache before they come to them
---@field unlocated integer how many of the last slots the host does not know the tables of
---@field site? string|false the place in the game's code that first spawned into it
---@field has_gaps boolean some slots may no longer belong in the list
---@field unsorted boolean
---@field active boolean
---@field rank? integer counts groups in the order of their first spawn
---@field kind_values table<string, any> the kind's fields as last seen
---@field base? Group
---@field list_state? ObjectList

local groups = {}

-- Fewer visits to objects than this do not repay a copy of the loops.
local MANY_VISITS = 128
-- With this many slots, objects no longer fit the cache. Fewer are enough where those of one kind lie
-- far apart, since the processor cannot guess which comes next.
local MANY_SLOTS, MANY_SCATTERED_SLOTS = 65536, 8192

---@type Group[]
local active = {}
local active_count, active_unsorted, last_rank = 0, false, 0
local slots_unsorted = false
local pausing = { used = false }
---Not a field of the group, so that an unused kind can be collected.
---@type table<Group, table>
local kind_of = setmetatable({}, { __mode = "kv" })

---@param kind? table
---@param base? Group
---@return Group
function groups.create(kind, base)
  local live = {}
  for section in pairs(schema.SECTIONS) do
    live[section] = false
  end
  local group = {
    slots = {},
    count = 0,
    updating = 0,
    live = live,
    owned = {},
    shared = {},
    loops = shared_loops,
    visits = 0,
    prefetches = false,
    unlocated = 0,
    has_gaps = false,
    unsorted = false,
    active = false,
    kind_values = {},
    base = base,
  }
  kind_of[group] = kind
  return group
end

---Notes that an object of the group has a field of its own under this key.
---@param group Group
---@param key any
local function watch(group, key)
  local section = SECTION_OF[key]
  if section and not group.owned[key] then
    -- Many objects have a `direction` and no text.
    local matters = section ~= "text" or key == "text" or (kind_of[group] or DEFAULTS).text ~= nil
    group.live[section], group.owned[key], group.shared[key] = group.live[section] or matters, true, nil
    pausing.used = pausing.used or key == "paused"
  end
end
groups.watch = watch

---For objects whose fields can change unseen.
---@param group Group
function groups.watch_everything(group)
  for i = 1, #NAMES do
    watch(group, NAMES[i])
  end
end

---A change to a kind reaches the objects that rely on it.
---@param group Group
---@param first boolean there is nothing to compare with yet
local function watch_kind(group, first)
  local kind, values = kind_of[group], group.kind_values
  if not kind then
    return
  end
  for i = 1, #NAMES do
    local name = NAMES[i]
    local value = kind[name]
    if first or not rawequal(value, values[name]) then
      values[name] = value
      if not first or type(value) == "table" and name ~= "image" or name == "paused" and value then
        watch(group, name)
      elseif not group.owned[name] and (value ~= nil or DEFAULTS[name] == nil) then
        group.shared[name] = value or false
      end
    end
  end
end

---@param group Group
---@param slot integer
function groups.add(group, slot)
  group.count, group.unlocated = group.count + 1, group.unlocated + 1
  group.slots[group.count] = slot
  if group.active then
    return
  end
  group.active = true
  watch_kind(group, not group.rank)
  if not group.rank then
    last_rank = last_rank + 1
    group.rank = last_rank
  end
  active_unsorted = active_unsorted or #active > 0 and active[#active].rank > group.rank
  active[#active + 1] = group
end

---Adds a slot that may be in the list already, or belong in its middle.
---@param group Group
---@param slot integer
function groups.add_again(group, slot)
  groups.add(group, slot)
  group.unsorted, slots_unsorted = true, true
end

---@param a Group
---@param b Group
---@return boolean
local function ranks_before(a, b)
  return a.rank < b.rank
end

function groups.begin_tick()
  if slots_unsorted then
    groups.sweep()
  end
  if active_unsorted then
    table.sort(active, ranks_before)
    active_unsorted = false
  end
  active_count = #active
  for i = 1, active_count do
    local group = active[i]
    group.updating = #group.slots
    if group.loops == shared_loops then
      group.visits = group.visits + group.updating
      group.loops = group.visits >= MANY_VISITS and profile.loops(host.load_runtime("loops")()) or shared_loops
    end
    group.prefetches = #world.objects >= (group.updating * 2 < #world.objects and MANY_SCATTERED_SLOTS or MANY_SLOTS)
    if group.prefetches and group.unlocated > 0 then
      host.locate(group.slots, group.unlocated, world.objects)
      group.unlocated = 0
    end
  end
end

---@param group Group
---@return table? kind
local function watch_pausing(group)
  local kind = kind_of[group]
  if kind and kind.paused then
    watch(group, "paused")
  end
  return kind
end

---@param dt number
function groups.update(dt)
  -- A paused kind's objects may be the parents of an earlier kind's.
  for i = 1, #active do
    watch_pausing(active[i])
  end
  for i = 1, active_count do
    local group = active[i]
    local kind = watch_pausing(group)
    if group.live.update or kind and kind.update then
      group.loops.update(group, dt, pausing, kind)
    end
  end
end

function groups.read()
  for i = 1, #active do
    local group = active[i]
    watch_kind(group, false)
    group.loops.read(group)
  end
end

---@param group Group
local function close_gaps(group)
  local slots, objects, readable = group.slots, world.objects, world.readable
  if group.unsorted then
    world.sort_by_spawn(slots)
  end
  local kept, last = 0, 0
  for i = 1, #slots do
    local slot = slots[i]
    local object = objects[slot]
    if object and slot ~= last and (readable[slot] or object.update) then
      kept, last = kept + 1, slot
      slots[kept] = slot
    end
  end
  for i = #slots, kept + 1, -1 do
    slots[i] = nil
  end
  group.count, group.has_gaps, group.unsorted = kept, false, false
end

---Forgets the slots of destroyed objects, before they are used again.
function groups.sweep()
  local kept = 0
  slots_unsorted = false
  for i = 1, #active do
    local group = active[i]
    if group.has_gaps or group.unsorted then
      close_gaps(group)
    end
    active[i] = nil
    if #group.slots > 0 then
      kept = kept + 1
      active[kept] = group
    else
      group.active = false
    end
  end
end

return groups
