---@meta

---@class (partial) Host
---@field draw_clipped fun(x: number, y: number, width: number, height: number, draw: function, ...: any)
