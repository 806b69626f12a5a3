-- Game time, and the `os` functions that tell the time.
local host = require "host"

local clock = {}

-- In ticks, so that an hour at full speed is exactly 3600 seconds.
local elapsed = 0

---@param time_scale number
---@return number dt
function clock.advance(time_scale)
  elapsed = elapsed + time_scale
  return time_scale / host.tick_rate
end

---Game time: the sum of every `dt`.
---@return number seconds
function clock.time()
  return elapsed / host.tick_rate
end

---@return table
function clock.os_library()
  local library = { clock = os.clock, date = os.date, difftime = os.difftime, time = os.time }
  if host.repeatable then
    library.clock = clock.time
    ---@param date? osdateparam
    function library.time(date)
      return date and os.time(date) or host.calendar + math.floor(clock.time())
    end
    ---@param format? string
    ---@param time? integer
    function library.date(format, time)
      return os.date(format or "%c", time or library.time())
    end
  end
  return library
end

return clock
