-- Checks what a game passes in, and raises the errors. Each check returns the value.
local host = require "host"

local type, format, floor = type, string.format, math.floor

local check = {}

---Raises an error at the line of the game that is running.
---@param message string a format
---@param ... any
function check.fail(message, ...)
  local place = host.where()
  error((place and place .. ": " or "") .. format(message, ...), 0)
end

---@type table<string, true>
local warned = {}

---Prints a warning on stderr, once.
---@param message string
function check.warn(message)
  if not warned[message] then
    warned[message] = true
    io.stderr:write("moth: " .. message .. "\n")
  end
end

---Turns the host's `nil, reason` into an error.
---@generic T
---@param value T?
---@param reason any
---@return T
function check.result(value, reason)
  if value == nil and reason then
    check.fail("%s", reason)
  end
  return value
end

---@param value any
---@return string
function check.describe(value)
  local kind = type(value)
  if kind == "string" then
    return format('the string "%s"', #value > 60 and string.sub(value, 1, 60) .. "..." or value)
  elseif kind == "number" then
    return value ~= value and "NaN" or format("%.14g", value)
  elseif kind == "nil" or kind == "boolean" then
    return tostring(value)
  end
  return "a " .. kind
end

---A table's key for a message, which must not hold an address.
---@param key any
---@return string
function check.key(key)
  return type(key) == "string" and key or check.describe(key)
end

---The end of a message, if one of the names is close.
---@param written string
---@param names string[]
---@return string?
function check.suggestion(written, names)
  local nearest = host.nearest_name(written, names)
  return nearest and format('; did you mean "%s"?', nearest)
end

-- Taken before `--profile` times it.
local read_file = host.read_file

---A line of one of the game's files, or "".
---@param path string
---@param number integer
---@return string
function check.source_line(path, number)
  local next_line, line = string.gmatch(string.gsub(read_file(path) or "", "\r\n?", "\n"), "([^\n]*)\n?"), ""
  for _ = 1, number do
    line = next_line() or ""
  end
  return line
end

---@param value any
---@param what string
---@param expected string where it ends in `check.choices`, the nearest is suggested
function check.wrong(value, what, expected)
  local choices = {}
  if type(value) == "string" and string.find(expected, '" or "[^"]*"$') then
    for choice in string.gmatch(expected, '"(.-)"') do
      choices[#choices + 1] = choice
    end
  end
  local hint = choices[1] and check.suggestion(value, choices)
  check.fail("%s is %s, expected %s%s", what, check.describe(value), expected, hint or "")
end

---@param value any
---@param what string
---@return number
function check.number(value, what)
  if type(value) ~= "number" or value - value ~= 0 then
    check.wrong(value, what, "a finite number")
  end
  return value
end

---@param value any
---@param min number
---@param what string
---@return number
function check.at_least(value, min, what)
  if check.number(value, what) < min then
    check.wrong(value, what, format("%.14g or more", min))
  end
  return value
end

---@param value any
---@param min number
---@param max number
---@param what string
---@return number
function check.within(value, min, max, what)
  if type(value) ~= "number" or not (value >= min and value <= max) then
    check.wrong(value, what, format("a number from %.14g to %.14g", min, max))
  end
  return value
end

---@param value any
---@param min number
---@param max number
---@param what string
---@return integer
function check.whole(value, min, max, what)
  if type(value) ~= "number" or not (value >= min and value <= max and value % 1 == 0) then
    check.wrong(value, what, format("a whole number from %.14g to %.14g", min, max))
  end
  return floor(value)
end

---@generic T
---@param value T
---@param expected type
---@param what string
---@return T
function check.type(value, expected, what)
  if type(value) ~= expected then
    check.wrong(value, what, expected == "boolean" and "true or false" or "a " .. expected)
  end
  return value
end

---Class libraries and mocks make tables that can be called.
---@param value any
---@return boolean
function check.is_callable(value)
  if type(value) == "function" then
    return true
  end
  local metatable = getmetatable(value)
  return type(metatable) == "table" and metatable.__call ~= nil
end

---@param value any
---@param owner string
---@param name string
---@param optional? boolean it may be nil
---@return any
function check.callback(value, owner, name, optional)
  if not (optional and value == nil or check.is_callable(value)) then
    check.wrong(value, owner .. name, "a function")
  end
  return value
end

---Makes the check of `self` for the methods of a class. It gives what `records` has for that value.
---@generic T
---@param records table<any, T>
---@param class string such as "a canvas"
---@return fun(self: any, method: string): T
function check.self_in(records, class)
  return function(self, method)
    return records[self] or check.wrong(self, method .. ": self", class .. "; call it with a colon")
  end
end

---A set of names, each of which stands for itself.
---@param names string with spaces between them
---@return table<string, string>
function check.set_of(names)
  local set = {}
  for name in string.gmatch(names, "%S+") do
    set[name] = name
  end
  return set
end

---The keys that are strings, sorted.
---@param set table
---@return string[]
function check.names_in(set)
  local names = {}
  for name in next, set do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  table.sort(names)
  return names
end

---Lists the keys of `set` for a message.
---@param set table<string, any>
---@return string
function check.choices(set)
  local names = check.names_in(set)
  local last = table.remove(names)
  return #names == 0 and format('"%s"', last)
    or format('"%s" or "%s"', table.concat(names, '", "'), last)
end

---@generic T
---@param value any
---@param set table<string, T>
---@param what string
---@return T # what `set` has under that name
function check.choice(value, set, what)
  if set[value] == nil then
    check.wrong(value, what, check.choices(set))
  end
  return set[value]
end

---@param name any
---@param known table<string, any>
---@param what string such as "moth.layer has no option"
function check.unknown(name, known, what)
  local hint = type(name) == "string" and check.suggestion(name, check.names_in(known))
  check.fail('%s "%s"%s', what, check.key(name), hint or ("; expected " .. check.choices(known)))
end

local NO_OPTIONS = {}

---@param options any
---@param known table<string, any>
---@param owner string
---@return table
function check.options(options, known, owner)
  if options == nil then
    return NO_OPTIONS
  elseif type(options) ~= "table" then
    check.wrong(options, owner .. ": options", "a table")
  end
  for name in next, options do
    if not known[name] then
      check.unknown(name, known, owner .. " has no option")
    end
  end
  return options
end

return check
