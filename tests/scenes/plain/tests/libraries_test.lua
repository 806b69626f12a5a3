-- The habits of libraries in plain Lua for classes, tweens, collision, serialising and entities.
local function copy_into(to, from)
  for key, value in pairs(from or {}) do
    to[key] = value
  end
  return to
end

-- Calling it runs `init`. It inherits by copying.
local function copying_class(base)
  local class = copy_into({}, base)
  class.__index, class._base = class, base
  return setmetatable(class, {
    __call = function(_, ...)
      local instance = setmetatable({}, class)
      instance:init(...)
      return instance
    end,
  })
end

-- It stands in front of the table that has the methods.
local function fronted_class(base)
  local methods = copy_into({}, base and base.__index)
  methods.__index = methods
  return setmetatable({ super = base }, {
    __index = methods,
    __newindex = methods,
    __call = function(class)
      return setmetatable({ class = class }, methods)
    end,
  })
end

test("a constructor named init does not run again without its arguments", function(t)
  local Rock = copying_class()
  function Rock:init(x, y)
    self.x, self.y, self.image = x + 1, y, "red.png"
  end
  local Pebble = copying_class(Rock)
  function Pebble:init(...)
    Rock.init(self, ...)
  end
  local rock, pebble = moth.spawn(Rock(9, 10)), moth.spawn(Pebble(29, 10))
  t:equal({ rock.x, rock.y, pebble.x }, { 10, 10, 30 })
  t:equal({ t:pixel(30, 10) }, { 255, 0, 0, 255 })
  t:equal({ moth.objects(Rock), moth.objects(Pebble) }, { { rock, pebble }, { pebble } })
end)

test("a constructor named init may spawn its instance", function(t)
  local Rock, runs = copying_class(), 0
  function Rock:init()
    runs = runs + 1
    moth.spawn(self)
  end
  t:ok(moth.alive(Rock()))
  t:equal(runs, 1)
end)

test("any other init still runs", function(t)
  local Link, runs = {}, 0
  Link.__index = Link
  function Link.init(_)
    runs = runs + 1
    if runs < 3 then
      moth.spawn(setmetatable({}, Link))
    end
  end
  moth.spawn(setmetatable({}, Link))
  t:equal(runs, 3)
  local Kind = moth.kind { init = function(self, size) self.size = size or 4 end }
  t:equal({ moth.spawn(Kind).size, moth.spawn(Kind, setmetatable({}, {})).size }, { 4, 4 })
end)

test("a class may keep its methods in another table", function(t)
  local Animal = fronted_class()
  function Animal:update()
    self.x = self.x + 1
  end
  local Cat = fronted_class(Animal)
  t:equal(moth.objects(Animal), {})
  local cat, animal = moth.spawn(Cat()), moth.spawn(Animal())
  t:step(2)
  t:equal(cat.x, 2)
  t:ok(moth.objects(Animal)[1] == cat and moth.objects(Animal)[2] == animal)
  t:equal(#moth.objects(Cat), 1)
  t:fails(function() moth.objects(cat) end, "moth.objects: the kind")
end)

test("that table may find its methods through a function", function(t)
  local Animal = fronted_class()
  local Cat = fronted_class(Animal)
  local methods = Cat.__index
  rawset(Cat, "__instanceDict", methods)
  function methods.__index(_, key)
    return methods[key]
  end
  local cat, animal = moth.spawn(Cat()), moth.spawn(Animal())
  t:equal({ #moth.objects(Cat), #moth.objects(Animal) }, { 1, 2 })
  t:ok(moth.objects(Cat)[1] == cat and moth.objects(Animal)[2] == animal)
end)

test("classes that name each other as bases list an object once", function(t)
  local Hen = copying_class()
  local Egg = copying_class(Hen)
  Hen._base = Egg
  moth.spawn(setmetatable({}, Hen))
  t:equal(#moth.objects(Hen), 1)
end)

test("a tween may compile its easing, and keep its start in a table with the object's metatable", function(t)
  local ease = (loadstring or load)(("return function(p) return $ end"):gsub("%$", "math.pow(p, 2)"))()
  local rock = moth.spawn { image = "red.png", y = 10 }
  local start = setmetatable({ x = rock.x }, getmetatable(rock))
  t:step()
  rock.x = start.x + 120 * ease(0.5)
  t:step()
  t:equal({ t:pixel(30, 10) }, { 255, 0, 0, 255 })
end)

test("an object may be a key of weak tables, and have tables for keys", function(t)
  local mark, rock = {}, moth.spawn { x = 3 }
  local cell = setmetatable({ [rock] = true }, { __mode = "k" })
  t:equal(rock[mark], nil)
  rock[mark] = true
  local filter = load "local mark = ... return function(e) return e[mark] and e.x ~= nil and e.image == nil end"(mark)
  collectgarbage()
  t:step()
  t:ok(filter((next(cell))))
end)

test("a serialiser finds only the game's fields, and reads them back in an environment of its own", function(t)
  local parts = {}
  for key, value in pairs(moth.spawn { x = 1.5, name = 'a"\n\0' }) do
    parts[#parts + 1] = ("[%q]=" .. (type(value) == "string" and "%q" or "%.17g")):format(key, value)
  end
  local text = "return {" .. table.concat(parts, ",") .. "}, print"
  t:equal({ loadstring(text, nil, nil, {})() }, { { x = 1.5, name = 'a"\n\0' } })
  t:equal(pcall(string.dump, print), false)
  t:equal(package.config:sub(1, 1), "/")
end)

test("an init without arguments runs once, whoever calls it", function(t)
  local Base = {}
  Base.__index = Base
  function Base:init()
    self.x, self.runs = 0, (self.runs or 0) + 1
  end
  local Derived = setmetatable({}, Base)
  Derived.__index = Derived
  for _, class in ipairs { Base, Derived } do
    local built, bare = setmetatable({}, class), setmetatable({}, class)
    built:init()
    built.x = 77
    moth.spawn(built)
    moth.spawn(bare)
    t:equal({ built.x, built.runs, bare.runs }, { 77, 1, 1 })
    moth.destroy(bare)
    t:equal(moth.spawn(bare).runs, 2)
  end
end)
