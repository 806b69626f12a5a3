-- What the parts of the game share: `root`, `hero`, `boss`, `darkness`, `score` and `hour`, whether the hero is
-- `playing`, and the `outcome` once that is over.
local night = { WIDTH = 960, HEIGHT = 640 }

-- Everything in the graveyard is a child of `night.root`, so that it all pauses and goes together.
function night.spawn(kind, fields)
  fields.parent = night.root
  return moth.spawn(kind, fields)
end

function night.reset()
  if night.root then
    moth.destroy(night.root)
  end
  night.root = moth.spawn {}
  night.score, night.hour, night.boss, night.outcome = 0, "", nil, nil
end

-- The angle and the distance from an object to the hero.
function night.to_hero(object)
  local dx, dy = night.hero.x - object.x, night.hero.y - object.y
  return math.atan2(dy, dx), math.sqrt(dx * dx + dy * dy)
end

return night
