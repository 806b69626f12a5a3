-- The conventions of class libraries, such as middleclass, classic and Penlight.
local getinfo, getmetatable, rawget, type = debug.getinfo, debug.getmetatable, rawget, type

local classes = {}

---The table in which the instances of a class find its methods: the class itself, or one that the
---class stands in front of. Nil for anything else, instances included.
---@param class any
---@return table?
function classes.methods_of(class)
  if type(class) ~= "table" then
    return nil
  end
  local named = rawget(class, "__instanceDict") -- middleclass, whose subclasses have a function as `__index`
  if type(named) == "table" then
    return named
  end
  local metatable = getmetatable(class)
  local methods = rawget(class, "__index")
  local is_callable = metatable and rawget(metatable, "__call")
  if methods == nil and is_callable and not rawequal(rawget(metatable, "__index"), metatable) then
    methods = class.__index
  end
  return type(methods) == "table" and rawequal(rawget(methods, "__index"), methods) and methods or nil
end

---A class either inherits through its metatable, or has copies and names its base.
---@param methods table
---@param front? any the class that stands in front of them
---@return table? class, table? methods
function classes.base_of(methods, front)
  local metatable = getmetatable(methods)
  local base = metatable and rawget(metatable, "__index")
  if type(base) == "table" then
    return base, base
  end
  local class = rawequal(classes.methods_of(front), methods) and front or methods
  base = rawget(class, "super") or rawget(class, "_base")
  return base, classes.methods_of(base)
end

---Instances whose `init` has begun.
---@type table<table, true>
local initialised = setmetatable({}, { __mode = "k" })
classes.initialised = initialised
---The functions that `watch_init` has wrapped or left alone.
---@type table<function, true>
local seen_inits = setmetatable({}, { __mode = "k" })

---@param init function
---@return boolean
local function takes_arguments(init)
  local shape = getinfo(init, "u")
  return shape.nparams > 1 or shape.isvararg
end

---@param init function
---@return function
local function tracking_calls(init)
  return function(instance)
    if type(instance) == "table" then
      initialised[instance] = true
    end
    return init(instance)
  end
end

-- Of classes that inherit from one another. It also ends a cycle.
local MAX_BASES = 32

---Whether a table stands for another, so that its own keys and values do not say what it holds. An
---object does not, nor an instance that has fields or inherits only from a class.
---@param t table
---@return boolean
function classes.is_proxy(t)
  local metatable = getmetatable(t)
  if not metatable or rawget(metatable, "__kind") ~= nil then
    return false
  end
  local index, new_index = rawget(metatable, "__index"), rawget(metatable, "__newindex")
  if next(t) ~= nil then
    return type(new_index) == "table"
  elseif index and new_index then
    return true
  end
  for _ = 1, MAX_BASES do
    if type(index) ~= "table" or rawequal(rawget(index, "__index"), index) then
      break
    end
    for _, value in next, index do
      if type(value) ~= "function" then
        return true
      end
    end
    index = getmetatable(index) and rawget(getmetatable(index), "__index")
  end
  return type(index or rawget(metatable, "__pairs")) == "function"
end

---An `init` without arguments is either a constructor that its library calls, or Moth's callback. Only
---running tells them apart, so it is made to note its instances. Call it before an instance is made.
---@param metatable any
---@param kinds table<any, any> whose `init` is always Moth's
---@param depth integer
function classes.watch_init(metatable, kinds, depth)
  local methods = type(metatable) == "table" and rawget(metatable, "__index")
  if type(methods) ~= "table" or depth > MAX_BASES then
    return
  end
  local init = rawget(methods, "init")
  if init == nil then
    return classes.watch_init(getmetatable(methods), kinds, depth + 1)
  elseif type(init) == "function" and not seen_inits[init] and not kinds[methods] then
    init = takes_arguments(init) and init or tracking_calls(init)
    methods.init, seen_inits[init] = init, true
  end
end

---Whether an instance's `init` is the constructor of its class, which must not run again.
---@param object table
---@return boolean
function classes.is_constructed(object)
  local init = object.init
  return type(init) == "function" and not rawget(object, "init") and (initialised[object] or takes_arguments(init))
end

return classes
