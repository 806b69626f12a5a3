-- A repeatable order for the keys of a large table, in which the first is found without a search.
-- The least key cannot be: nothing tells of a new one. So new keys are looked for only when the
-- known ones run out, and then join the end, sorted.
local host = require "host"

local next, rawequal, rawget, setmetatable = next, rawequal, rawget, setmetatable

local key_queues = {}

---@class KeyQueue
---@field keys any[] weak; some may have been cleared from the table
---@field indices table<any, integer> weak; for a key that was dropped, that of the key before it
---@field head integer the keys before it have been cleared, and are new if they come back
---@field count integer

local WEAK_KEYS, WEAK_VALUES = { __mode = "k" }, { __mode = "v" }

---@param queue KeyQueue
---@param key any
---@return boolean
local function is_queued(queue, key)
  local at = queue.indices[key]
  return at ~= nil and at >= queue.head and rawequal(queue.keys[at], key)
end

---@param t table
---@param queue KeyQueue
---@return table<any, true>?
local function find_new(t, queue)
  local new
  for key in next, t do
    if not is_queued(queue, key) then
      new = new or {}
      new[key] = true
    end
  end
  return new
end

---Drops the keys that were cleared, and adds the new ones. A walk may be waiting at a dropped key,
---but not through two rebuilds, since keys must not be added during a walk.
---@param t table
---@param queue KeyQueue
---@param new table<any, true>
local function rebuild(t, queue, new)
  local keys, indices, count = setmetatable({}, WEAK_VALUES), setmetatable({}, WEAK_KEYS), 0
  for at = 1, queue.count do
    local key = queue.keys[at]
    if key ~= nil then
      if at >= queue.head and rawget(t, key) ~= nil then
        count = count + 1
        keys[count] = key
      end
      indices[key] = count
    end
  end
  local sorted = {}
  for at = 1, host.list_keys(new, sorted) do
    count = count + 1
    keys[count], indices[sorted[at]] = sorted[at], count
  end
  queue.keys, queue.indices, queue.head, queue.count = keys, indices, 1, count
end

---@param t table
---@param queue KeyQueue
---@param key any
---@return integer
local function index_of(t, queue, key)
  if key == nil then
    return queue.head - 1
  end
  local at = queue.indices[key]
  if at and (is_queued(queue, key) or rawget(t, key) == nil) then
    return at
  end
  rebuild(t, queue, find_new(t, queue) or {})
  -- A key that has no index was cleared by a walk that is older than the queue, so that is sorted.
  return queue.indices[key] or host.count_keys_through(queue.keys, queue.count, key)
end

---@param t table
---@return KeyQueue
function key_queues.create(t)
  local queue = { keys = {}, indices = {}, head = 1, count = 0 }
  rebuild(t, queue, t)
  return queue
end

---Like `next`.
---@param t table
---@param key any
---@param queue KeyQueue
---@return any key, any value
function key_queues.next(t, key, queue)
  local after = index_of(t, queue, key)
  local keys, from_head = queue.keys, after < queue.head
  for at = from_head and queue.head or after + 1, queue.count do
    local following = keys[at]
    local value = rawget(t, following)
    if value ~= nil then
      if from_head then
        queue.head = at
      end
      return following, value
    end
  end
  local new = find_new(t, queue)
  if not new then
    return nil
  end
  rebuild(t, queue, new)
  return key_queues.next(t, key, queue)
end

return key_queues
