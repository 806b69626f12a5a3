-- When the stack overflows as compiled code is left, LuaJIT calls no error handler, and the calls
-- are gone. Returns the place of the game's function that it compiled as a recursion most recently.
local util = package.preload["jit.util"]()

local MAX_TRACES = 20000

for trace = MAX_TRACES, 1, -1 do
  local info = util.traceinfo(trace)
  for index = 1, info and info.linktype == "up-recursion" and info.nk or 0 do
    local constant = util.tracek(trace, -index)
    local kind = type(constant) --[[@as string]]
    local called = (kind == "function" or kind == "proto") and util.funcinfo(constant)
    if called and string.find(called.source or "", "^@") then
      return string.sub(called.source, 2) .. ":" .. called.linedefined
    end
  end
end
