-- What a save and JSON take, and what they refuse.

local function random_bytes()
  local bytes = {}
  for i = 1, math.random(0, 6) do
    local special = ({ "\0", "\1", "\\", "0", "1", "\\u0000", "\\u0001", '"' })[math.random(12)]
    bytes[i] = special or string.char(math.random(0, 255))
  end
  return table.concat(bytes)
end

test("any graph comes back", function(t)
  for _ = 1, 20 do
    local nodes = {}
    for i = 1, math.random(400) do
      nodes[i] = { id = i, bytes = random_bytes() }
    end
    for _, node in ipairs(nodes) do
      node.next, node.other = nodes[node.id + 1], nodes[math.random(#nodes)]
      node.set = { [nodes[math.random(#nodes)]] = nodes[math.random(#nodes)] }
    end
    assert(moth.save.write("graph", nodes[1]))
    local copies = { (moth.save.read "graph") }
    for i = 2, #nodes + 1 do
      copies[i] = copies[i - 1].next
    end
    t:equal(#copies, #nodes)
    for i, node in ipairs(nodes) do
      local key, value = next(node.set)
      assert(copies[i].id == i and copies[i].bytes == node.bytes and copies[i].other == copies[node.other.id])
      assert(copies[i].set[copies[key.id]] == copies[value.id])
    end
  end
end)

test("a chain of any length comes back", function(t)
  local chain
  for _ = 1, 30000 do
    chain = { chain }
  end
  assert(moth.save.write("chain", chain))
  local length, link = 0, moth.save.read "chain"
  while link do
    length, link = length + 1, link[1]
  end
  t:equal(length, 30000)
end)

test("what cannot be held is refused with its path, and the old save stays", function(t)
  local map = moth.map { columns = 2, rows = 2, tile_width = 8, tilesets = { "tiles.png" } }
  local values = { print, coroutine.create(print), map, map:layer(1), moth.bus "music", moth.window }
  for _, index in ipairs { { hp = 1 }, print, setmetatable({ heal = print }, { __index = { hp = 1 } }) } do
    values[#values + 1] = setmetatable({}, { __index = index })
  end
  values[#values + 1] = setmetatable({}, { __index = {}, __newindex = print })
  values[#values + 1] = setmetatable({ name = "a" }, { __newindex = { hp = 1 } })
  for _, value in ipairs { moth.image "red.png", moth.canvas(2, 2), moth.body {}, moth.after(1, print) } do
    values[#values + 1] = value
  end
  moth.save.write("slot", "old")
  for _, value in ipairs(values) do
    local state = { rooms = { {}, { ["the door"] = value } } }
    t:fails(function() moth.save.write("slot", state) end, 'moth.save.write: value.rooms[2]["the door"] is ')
    t:fails(function() moth.json.encode(state) end, 'moth.json.encode: value.rooms[2]["the door"] is ')
    t:fails(function() moth.save.write("slot", value) end, "moth.save.write: value is ")
    t:fails(function() moth.save.write("slot", { seen = { [value] = 1 } }) end, "a key of value.seen is ")
  end
  t:fails(function() moth.save.write("slot", { art = moth.image "red.png" }) end, "value.art is an image")
  t:equal(moth.save.read "slot", "old")
end)

test("objects and instances are saved as their own fields", function(t)
  local Bag = { size = 9 }
  Bag.__index = Bag
  local gone = moth.spawn(moth.kind { hp = 1 })
  moth.destroy(gone)
  local values = { moth.spawn { hp = 3 }, gone, setmetatable({}, Bag), setmetatable({}, { __index = { add = print } }) }
  values[5] = setmetatable({ gold = 1 }, { __index = { size = 9 } })
  assert(moth.save.write("slot", values))
  t:equal(moth.save.read "slot", { { hp = 3 }, {}, {}, {}, { gold = 1 } })
end)

test("JSON's encoder and decoder each take what the other gives", function(t)
  local encode, decode = moth.json.encode, moth.json.decode
  t:equal(encode "a\0b", [["a\u0000b"]])
  for _ = 1, 500 do
    local value = { [random_bytes()] = { random_bytes(), random_bytes() }, [random_bytes()] = random_bytes() }
    t:equal(decode(encode(value)), value)
  end
  t:equal(decode '"\1\\u0000"', "\1\0")
  t:equal(encode(decode "[null, 1, null, null, 2]"), "[null,1,null,null,2]")
  local deepest = ("["):rep(1000) .. ("]"):rep(1000)
  t:equal(encode(decode(deepest)), deepest)
  t:fails(function() decode("[1e999]", "big.json") end, "big.json: a number is larger")
  for _, mixed in ipairs { { 1, a = 1 }, { [0] = 1 }, { [1.5] = 1 }, { [1e9] = 1 }, { a = 1, [true] = 1 } } do
    t:fails(function() encode(mixed) end, "must be a list")
  end
end)
