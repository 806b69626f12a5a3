-- What Moth knows of the habits of class libraries.
local getinfo, getlocal, getmetatable = debug.getinfo, debug.getlocal, debug.getmetatable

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

-- Between a constructor and the call that looks for it.
local MOST_CALLS = 20

---@param method function
---@param object table
---@return boolean
local function is_running_on(method, object)
  for level = 1, MOST_CALLS do
    local frame = getinfo(level, "f")
    if not frame then
      break
    elseif frame.func == method and rawequal(select(2, getlocal(level, 1)), object) then
      return true
    end
  end
  return false
end

---Whether an instance's `init` is the constructor of its class, which must not run again: it takes
---arguments, or is spawning the instance.
---@param object table
---@return boolean
function classes.has_constructor(object)
  local init = object.init
  if type(init) ~= "function" or rawget(object, "init") then
    return false
  end
  local shape = getinfo(init, "u")
  return shape.nparams > 1 or shape.isvararg or is_running_on(init, object)
end

return classes
