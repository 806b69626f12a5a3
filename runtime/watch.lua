-- `--watch`: runs the top levels of changed files again, and merges the outcome into the running game.
--
-- Files run again as they first did: main.lua with all that it requires on the way, and each module
-- that is first required later with all that it brings in. Such a run writes only to tables of its own
-- and to a few shared ones, which are put back afterwards. So one that fails has changed nothing.
local assets = require "watch_assets"
local chunks = require "chunks"
local deeds = require "watch_deeds"
local defaults = require "watch_defaults"
local heap = require "watch_heap"
local host = require "host"
local images = require "images"
local kinds = require "kinds"
local locals = require "watch_locals"
local merge = require "watch_merge"
local objects = require "objects"
local object_lists = require "object_lists"
local world = require "world"

local watch = {}

---One running of top levels, and what it left behind.
---@class Run
---@field module? string nil for main.lua
---@field path? string of that module
---@field last? Run the one that this is to replace
---@field files table<string, true> that it or an earlier one has read
---@field random string the state of the random numbers when the first began
---@field settings table<table, table> Moth's fields that always have a value, as the first found them
---@field stale? boolean it must be run again
---@field thread? thread
---@field existing? table<any, any> while it runs, all that the game could reach before
---@field spawning? Deed
---@field getters table<string, function> of the files' locals
---@field values table<string, any> of those, at its end
---@field writes table<table, table> into each shared table
---@field covered table<table, table> what those writes replaced
---@field made table<any, any> the snapshot of each table, and the first line of each function
---@field spawned table<table, Deed>
---@field deeds Deed[]
---@field facts table<string, table>
---@field count fun(name: string): string numbers a name, so that each use has its own
---@field line_of fun(place: { source: string, linedefined: integer? }): string

---@type table, table<string, any>, fun(name: string): any
local globals, loaded, require_module
---@type Run[]
local runs = {}
---By chunk name.
---@type table<string, string[]>
local lines = {}

---@param place { source: string, linedefined: integer? }
---@return string
local function line_of(place)
  local text = lines[place.source] and lines[place.source][place.linedefined]
  return place.source .. " " .. string.match(text or "", "^%s*(.*)")
end

---@return table<table, table>
local function read_settings()
  local moth = globals.moth
  return { [moth] = { time_scale = moth.time_scale }, [moth.camera] = heap.shallow_copy(moth.camera) }
end

---@param last? Run
---@param module? string
---@return Run
local function new_run(last, module)
  local counts = {}
  return {
    module = module,
    last = last,
    files = last and last.files or {},
    random = last and last.random or host.swap_random(),
    settings = last and last.settings or read_settings(),
    thread = coroutine.running(),
    getters = {},
    values = {},
    writes = {},
    covered = {},
    made = {},
    spawned = {},
    deeds = {},
    facts = {},
    line_of = line_of,
    count = function(name)
      counts[name] = (counts[name] or 0) + 1
      return name .. " " .. counts[name]
    end,
  }
end

local load_chunk = chunks.load

---@param source string|function
---@param name? string
---@param environment any
---@return function?, string? reason
local function load_exposed(source, name, environment)
  local chunk, reason = load_chunk(source, name, environment)
  local run = deeds.run
  local is_text = type(source) == "string" and not string.find(source, "^\27")
  if not (chunk and run and is_text and name and string.find(name, "^@")) then
    return chunk, reason
  elseif source == "" and lines[name] and lines[name][2] then -- an editor is halfway through saving it
    return nil, string.sub(name, 2) .. ":1: the file is empty"
  end
  lines[name], run.path = {}, run.path or string.sub(name, 2)
  for line in string.gmatch(source .. "\n", "([^\n]*)\n") do
    table.insert(lines[name], line)
  end
  local outer = load_chunk(locals.expose(source --[[@as string]]), name, environment)
  return outer and outer(function(variable, getter)
    run.getters[run.count(name .. " " .. variable)] = getter
  end) or chunk
end

---@return table<table, table> # a snapshot of each table that top levels commonly write to
local function shared_tables()
  local snapshots = { [loaded] = merge.snapshot(loaded), [globals.moth.camera] = merge.snapshot(globals.moth.camera) }
  snapshots[globals.package] = merge.snapshot(globals.package)
  for _, module in next, loaded do
    if type(module) == "table" and not heap.is_sealed(module) then
      snapshots[module] = merge.snapshot(module)
    end
  end
  return snapshots
end

---@param snapshots table<table, table>
local function restore(snapshots)
  for t, snapshot in next, snapshots do
    for _, keys in ipairs { merge.snapshot(t), snapshot } do
      for key in next, keys do
        if not merge.same(merge.get(t, key), snapshot[key]) then
          merge.set(t, key, snapshot[key])
        end
      end
    end
  end
end

---@param run Run
---@param before table<table, table>
---@param existing table<any, any>
local function take_stock(run, before, existing)
  for t, snapshot in next, before do
    run.writes[t], run.covered[t] = {}, {}
    for key, value in next, merge.snapshot(t) do
      if not merge.same(value, snapshot[key]) then
        run.writes[t][key], run.covered[t][key] = value, snapshot[key]
        merge.claim(run, value, existing)
      end
    end
  end
  for key, getter in next, run.getters do
    run.values[key] = getter()
    merge.claim(run, run.values[key], existing)
  end
  for _, deed in ipairs(run.deeds) do
    merge.claim(run, deed.result, existing)
    merge.claim(run, deed.given, existing)
  end
end

---@param run Run
---@param existing table<any, any>
---@return boolean ok, any reason
local function perform(run, existing)
  local before, mark = shared_tables(), host.files_mark()
  deeds.run, run.existing = run, existing
  local start = run.module and require_module or globals.dofile
  local ok, reason = xpcall(start, objects.keep_calls, run.module or "main.lua")
  deeds.run, run.existing = nil, nil
  for _, path in ipairs(host.files_since(mark)) do
    run.files[path] = true
  end
  take_stock(run, before, existing)
  return ok, reason
end

---@param extra? table
---@return table
local function roots(extra)
  return { globals, runs, extra }
end

---@param module? string
local function run_first(module)
  local run = new_run(nil, module)
  local before = shared_tables()
  local ok, reason = perform(run, heap.survey(roots()))
  if not ok then -- what it required on the way must belong to the run that succeeds
    deeds.take_back(run)
    restore(before)
    error(reason, 0)
  end
  for i = #runs, 1, -1 do
    if runs[i].module == module then -- the game has taken it out of package.loaded
      table.remove(runs, i)
    end
  end
  runs[#runs + 1] = run
end

---Runs the files beside the game, which is left as it was.
---@param last Run
---@param existing table<any, any>
---@return Run
local function run_again(last, existing)
  local run, live = new_run(last, last.module), shared_tables()
  for t, writes in next, last.writes do
    for key in next, live[t] and writes or {} do
      merge.set(t, key, last.covered[t][key])
    end
  end
  for t, fields in next, run.settings do
    for key, value in next, fields do
      merge.set(t, key, value)
    end
  end
  local random = host.swap_random(run.random)
  local ok, reason = perform(run, existing)
  host.swap_random(random)
  deeds.take_back(run)
  restore(live)
  for name, module in next, ok and last.writes[loaded] or {} do
    if type(module) == "table" and run.writes[loaded][name] == true then
      ok, reason = false, string.format('require "%s": the module no longer returns anything', name)
    end
  end
  return ok and run or error(reason, 0)
end

---@param run Run
---@return table<string, any>
local function read_locals(run)
  local values = {}
  for key, getter in next, run.getters do
    values[key] = getter()
  end
  return values
end

---Lets the new functions use the old variables, which closures from before the reload still share.
---@param merging Merge
---@param values table<string, any> as merged
---@return table<any, function> joins
local function adopt_locals(merging, values)
  local last, run, joins = merging.old, merging.new, {}
  for key, getter in next, last.getters do
    local new = run.getters[key]
    if not new then
      run.getters[key], run.values[key] = getter, last.values[key]
      merging:carry(last.values[key])
    elseif debug.getupvalue(new, 1) and debug.getupvalue(getter, 1) then -- Lua 5.4 folds constants away
      debug.setupvalue(getter, 1, values[key])
      joins[debug.upvalueid(new, 1)], run.getters[key] = getter, getter
      joins[new] = new -- its id must not be used again meanwhile
    end
  end
  return joins
end

---@param merging Merge
local function carry_globals(merging)
  local last, run = merging.old, merging.new
  for name, value in next, last.writes[globals] do
    if run.writes[globals][name] == nil and type(name) == "string" and type(value) == "table" then
      run.writes[globals][name] = value
      merging:carry(value)
    end
  end
end

---A new kind may inherit from one that has just given way, and an edit may give an old one another base.
---@param run Run
local function mend_bases(run)
  for kind in next, run.made do
    local group = kinds.groups[kind]
    local base = group and kinds.groups[debug.getmetatable(kind).__index]
    if group and group.base ~= base then
      object_lists.change_base(group, base)
    end
  end
end

---A setting that a run leaves alone counts as written, so adding or deleting its line is an edit.
---@param run Run
---@param t table
---@return table
local function writes_of(run, t)
  local writes = heap.shallow_copy(run.settings[t] or {})
  for key, value in next, run.writes[t] or {} do
    writes[key] = value
  end
  return writes
end

---@param index integer in `runs`
---@param run Run
local function commit(index, run)
  local last = runs[index]
  local merging, values, old_defaults = merge.start(last, run), read_locals(last), defaults.remember()
  merging:add(values, last.values, run.values)
  for t in next, run.writes do
    merging:add(t, writes_of(last, t), writes_of(run, t), t == globals)
  end
  merging:settle()
  local paired = deeds.match(merging)
  merging:apply()
  local joins = adopt_locals(merging, values)
  carry_globals(merging)
  runs[index], run.last = run, nil
  heap.replace(roots(old_defaults), merging.swaps, joins)
  mend_bases(run)
  defaults.follow(old_defaults)
  local swaps = deeds.commit(merging, paired)
  if next(swaps) then
    heap.replace(roots(), swaps)
  end
end

---Runs main.lua for the first time.
---@param game_globals table
function watch.load(game_globals)
  globals, loaded, require_module = game_globals, game_globals.package.loaded, game_globals.require
  chunks.load = load_exposed
  assets.install(globals.moth)
  deeds.install(globals)
  function globals.require(name)
    if type(name) == "string" and not loaded[name] and not deeds.run then
      run_first(name)
    end
    return require_module(name)
  end
  run_first()
end

---@param paths string[]
---@return table<string, true> changed without the images that need nothing more, and the files that are gone
---@return boolean resized
local function reload_images(paths)
  local changed, resized = {}, false
  for _, path in ipairs(paths) do
    if host.file_exists(path) or string.find(path, "%.lua$") then
      local outcome, reason = host.reload_image(path)
      if not outcome then
        error(reason, 0)
      end
      changed[path], resized = outcome == "unused" or assets.is_font_file(path) or nil, resized or outcome == "resized"
    end
  end
  for image, id in next, resized and images.ids or {} do
    if type(image) == "table" then
      image.width, image.height = host.image_size(id)
    end
  end
  return changed, resized
end

---@param run Run
---@param changed table<string, true>
---@return boolean
local function has_read(run, changed)
  for path in next, changed do
    if run.files[path] then
      return true
    end
  end
  return false
end

---Takes in changed files. After an error, the same ones must be given again.
---@param paths string[]
function watch.reload(paths)
  local changed, resized = reload_images(paths)
  local swaps = assets.remake(changed)
  local existing, again = nil, {}
  if next(swaps) then
    heap.replace(roots(), swaps)
    assets.retire(swaps)
  end
  for _, run in ipairs(runs) do
    run.stale = run.stale or resized or has_read(run, changed)
  end
  for index, run in ipairs(runs) do
    if run.stale and not (run.module and run.path and not host.file_exists(run.path)) then
      existing = existing or heap.survey(roots())
      again[index] = run_again(run, existing)
    end
  end
  for index = 1, #runs do
    if again[index] then
      commit(index, again[index])
    end
  end
  for slot, object in ipairs(world.objects) do
    if object and not world.readable[slot] then
      objects.teleport(object)
    end
  end
end

return watch
