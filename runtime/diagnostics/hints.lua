-- Says which name was meant, once a nil has led to an error. Lua's message does not tell what was
-- indexed, so the line is read again, and its names are looked up in the function that failed.
local check = require "check"
local host = require "host"
local love_names = require "love_names"
local maps = require "maps"
local moth = require "moth"
local trust = require "trust"
local typos = require "typos"

local find, gmatch, gsub, match = string.find, string.gmatch, string.gsub, string.match

local DEEPEST_LEVEL, MOST_VARIABLES = 200, 255

---@param variables table<string, any>
---@param name? string
---@param value any
local function add_variable(variables, name, value)
  if name and find(name, "^%a") then
    variables[name] = value or false
  end
end

---The variables that the innermost function of the game sees, and its line without strings and comment.
---@param thread thread
---@param message string knows the line where a dead coroutine of LuaJIT's does not
---@return table<string, any> variables, string line
local function find_scope(thread, message)
  for level = 0, DEEPEST_LEVEL do
    local frame = debug.getinfo(thread, level, "Slf")
    if frame and find(frame.source, "^@") then
      local variables = setmetatable({}, { __index = require("game").globals })
      for index = 1, MOST_VARIABLES do
        add_variable(variables, debug.getupvalue(frame.func, index))
      end
      for index = 1, MOST_VARIABLES do
        add_variable(variables, debug.getlocal(thread, level, index))
      end
      local number = frame.currentline > 0 and frame.currentline or tonumber(match(message, ":(%d+):")) or 0
      local line = check.source_line(string.sub(frame.source, 2), number)
      return variables, (gsub(gsub(line, "([\"']).-%1", '""'), "%-%-.*", ""))
    end
  end
  return {}, ""
end

---Adds every method or every field of Moth's, for a value that cannot be looked into.
---@param joint string
---@param names table<string, true>
local function gather_defined(joint, names)
  for name in gmatch(host.editor_types(), joint == ":" and "\nfunction %w+:([%w_]+)" or "@field ([%w_]+)") do
    names[name] = true
  end
end

---@param name string
---@param names table<string, true>
---@param sure boolean the name must be a mistake, and not a field that has yet to be set
---@return string?
local function nearest_to(name, names, sure)
  if names[name] then
    return nil
  end
  local nearest, distance = host.nearest_name(name, check.names_in(names))
  return nearest and (sure or distance <= (#name + 1) / 4) and nearest or nil
end

---Follows names such as `a.b:c` to the first that gives nil.
---@param chain string
---@param variables table<string, any>
---@return string? name, any holder, string? path up to the name
local function find_gap(chain, variables)
  local holder, path = variables, ""
  for name, joint in gmatch(chain, "([%w_]+)([.:]?)") do
    local value = typos.peek(holder, name)
    if value == nil then
      return name, holder, path
    end
    holder, path = value, path .. name .. joint
  end
end

---@param chain string
---@param variables table<string, any>
---@param culprit? string the name that Lua blames
---@param called boolean
---@return string?
local function mend(chain, variables, culprit, called)
  local name, holder, path = find_gap(chain, variables)
  if not name or not holder or name ~= (culprit or path ~= "" and name) then
    return nil
  end
  local names, joint = {}, string.sub(path or "", -1)
  if typos.gather(holder, names) then
    gather_defined(joint, names)
  end
  for other in next, called and names or {} do
    local value = typos.peek(holder, other)
    names[other] = (value == nil or check.is_callable(value)) or nil
  end
  local in_love = match((gsub(chain, "^moth%.gfx", "moth.graphics")), "^moth%.(.*)")
  local ported = in_love and love_names.counterpart(in_love)
  if ported and find(ported, "^moth[%w_.]+$") and not find(chain, ported, 1, true) then
    return ported
  end
  local nearest = nearest_to(name, names, called or rawequal(holder, moth))
  return nearest and path .. nearest
end

---Moth's own globals are the whole standard library.
---@param chain string
---@param variables table<string, any>
---@param culprit? string
---@return string? name of what the chain lacks, if that is withheld from games
local function find_withheld(chain, variables, culprit)
  local name, _, path = find_gap(chain, variables)
  if name and name == culprit then
    local standard = not find_gap(path .. name, _G) or path == "" and trust.has_module(name)
    return standard and not host.trusted_folder and path .. name or nil
  end
end

---@param message string
---@param thread thread the one that failed
---@return string?
return function(message, thread)
  local first = match(message, "[^\n]*")
  local sort, culprit = match(first, "attempt to .-(%l+) '([%w_]+)'")
  local called = find(first, "attempt to call", 1, true) ~= nil
  local variables, line = find_scope(thread, first)
  if sort == "global" and culprit == "love" then
    return love_names.advice(match(line, "%f[%w_]love%.([%w_.]+)") or "")
  end
  line = gsub(line, "%.%.", " ")
  for chain, after in gmatch(line, "%f[%w_.:]([%a_][%w_.:]*)()") do
    local is_assigned = not culprit and find(line, "^%s*=[^=]", after)
    local withheld = find_withheld(chain, variables, culprit)
    local mended = not is_assigned and mend(chain, variables, culprit, called)
    if withheld then
      return trust.advice(withheld)
    elseif mended then
      return "did you mean " .. mended .. "?"
    end
  end
  if sort == "method" and not find(line, "%f[%w_.:][%a_][%w_.]*:" .. culprit) then -- of a call's result
    local names = {}
    gather_defined(":", names)
    local nearest = nearest_to(culprit, names, false)
    return nearest and "did you mean " .. nearest .. "?"
  end
  return (sort == nil or sort == "local" or sort == "upvalue") and maps.explain_miss() or nil
end
