---@meta

---Layers and objects are numbered from 0, and layer -1 is the whole map. A cell is a tile's id with
---its flips. The two setters give 0, or 1 outside the layer, 2 for an unknown tile or value, and 3
---when the map is full.
---@class (partial) Host
---@field load_map fun(path: string, json: string?, level: any, linear: boolean, parallax: boolean): any, any, any
---@field map_tile fun(map: integer, id: integer): table?, integer
---@field map_convert fun(map: integer, layer: integer, x: number, y: number, to_cell: boolean): integer, integer
---@field map_style fun(map: integer, layer: integer, field: integer, value: number?): number
