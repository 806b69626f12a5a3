-- What lasts between runs: the settings, and the table of best results.
local saved = {
  settings = moth.save.read("settings") or { music = 0.6, effects = 0.8, fullscreen = false },
  results = moth.save.read("results") or {},
  PLACES = 7,
}

local function write(name)
  local ok, reason = moth.save.write(name, saved[name])
  if not ok then
    print(reason)
  end
end

function saved.apply_settings()
  moth.bus("music").volume = saved.settings.music
  moth.bus("effects").volume = saved.settings.effects
  moth.window.fullscreen = saved.settings.fullscreen
end

function saved.write_settings()
  saved.settings.music = moth.bus("music").volume
  saved.settings.effects = moth.bus("effects").volume
  saved.settings.fullscreen = moth.window.fullscreen
  write("settings")
end

-- The place in the table that a score would take, or nil.
function saved.place_for(score)
  for place = 1, saved.PLACES do
    if not saved.results[place] or score > saved.results[place].score then
      return place
    end
  end
end

function saved.add_result(result)
  table.insert(saved.results, saved.place_for(result.score), result)
  saved.results[saved.PLACES + 1] = nil
  write("results")
end

return saved
