-- 10,000 bodies in a world 2,048 pixels square, with a wall around it.
local COUNT, SIDE, CELLS = 10000, 2048, 128
local Wall = moth.kind { static = true, body = moth.body { width = 16, layer = "wall" } }

-- Calls `put` for the cells of the outer wall, and for one in ten of the others.
local function scatter_walls(put)
  for row = 0, CELLS - 1 do
    for column = 0, CELLS - 1 do
      if row % (CELLS - 1) == 0 or column % (CELLS - 1) == 0 or math.random(10) == 1 then
        put(column, row)
      end
    end
  end
end

local function add_boxes()
  scatter_walls(function(column, row)
    moth.spawn(Wall, { x = column * 16 + 8, y = row * 16 + 8 })
  end)
end

local function add_map()
  local tilesets = { { image = "disc.png", tiles = { { class = "solid" }, { class = "slope_up" } } } }
  local map = moth.map { columns = CELLS, rows = CELLS, tile_width = 16, layers = { "walls" }, tilesets = tilesets }
  scatter_walls(function(column, row)
    local is_inner = row % (CELLS - 1) > 0 and column % (CELLS - 1) > 0
    map:layer("walls"):set(column, row, is_inner and math.random(4) == 1 and 2 or 1)
  end)
  moth.spawn { map = map, visible = false, body = moth.body { layer = "wall" } }
end

local function add_movers(count, body, update, parent)
  local Mover = moth.kind { body = moth.body(body), update = update, parent = parent }
  for _ = 1, count do
    local x, y, angle = math.random(32, SIDE - 32), math.random(32, SIDE - 32), math.random() * 2 * math.pi
    moth.spawn(Mover, { x = x, y = y, vx = 120 * math.cos(angle), vy = 120 * math.sin(angle) })
  end
end

local function bounce(self, dt)
  local hit = moth.move(self, self.vx * dt, self.vy * dt)
  if hit.object then
    local into = math.min(self.vx * hit.normal_x + self.vy * hit.normal_y, 0)
    self.vx, self.vy = self.vx - 2 * into * hit.normal_x, self.vy - 2 * into * hit.normal_y
  end
end

local function patrol(self, dt)
  local hit = moth.move(self, self.vx * dt, self.vy * dt)
  self.vy = (hit.floor or hit.ceiling) and 0 or self.vy + 900 * dt
  self.vx = hit.wall and -self.vx or self.vx
end

local function fly(self, dt)
  self.x, self.y = (self.x + self.vx * dt) % SIDE, (self.y + self.vy * dt) % SIDE
end

local function count_hit(self)
  self.hits = (self.hits or 0) + 1
end

local scenes = {}

function scenes.boxes()
  add_boxes()
  add_movers(COUNT, { width = 8, mask = "wall" }, bounce)
end

function scenes.children()
  add_boxes()
  add_movers(COUNT, { width = 8, mask = "wall" }, bounce, moth.spawn { parent = moth.spawn() })
end

function scenes.tiles()
  add_map()
  add_movers(COUNT, { radius = 4, mask = "wall" }, bounce)
end

function scenes.platformers()
  add_map()
  add_movers(COUNT, { width = 8, height = 12, mask = "wall", platformer = true }, patrol)
end

function scenes.crowd()
  add_boxes()
  add_movers(COUNT, { radius = 4 }, bounce)
end

function scenes.bullets()
  add_movers(200, { radius = 12, layer = "enemy" }, fly)
  add_movers(COUNT, { radius = 2, sensor = true, mask = "enemy", enter = count_hit }, fly)
end

function scenes.sensors()
  add_movers(COUNT, { radius = 4, sensor = true, enter = count_hit }, fly)
end

return function(name)
  math.randomseed(1)
  scenes[name]()
end
