-- Short ways to set a scene.
local bodies = {}

function bodies.spawn(x, y, options, fields)
  fields = fields or {}
  fields.x, fields.y, fields.body = x, y, moth.body(options)
  return moth.spawn(fields)
end

-- A box whose top-left corner is at x, y.
function bodies.block(x, y, width, height, options, fields)
  options = options or {}
  options.width, options.height, options.x, options.y = width, height, width / 2, height / 2
  return bodies.spawn(x, y, options, fields)
end

-- 12 by 16, with its feet at x, y.
function bodies.hero(x, y, fields)
  return bodies.spawn(x, y, { width = 12, height = 16, y = -8, platformer = true }, fields)
end

function bodies.names(list)
  local names = {}
  for i, object in ipairs(list) do
    names[i] = object.name
  end
  return table.concat(names, " ")
end

return bodies
