---@meta

---@class (partial) Host
---@field tile_body fun(slot: integer, map: integer, layer: integer, rules?: TileRule[])
