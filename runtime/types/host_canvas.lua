---@meta
-- src/script/bind/canvas.c, and what bind_assets.c has for canvases.

---@class (partial) Host
---@field create_canvas fun(w: integer, h: integer, linear: boolean, repeats: boolean, mipmaps: boolean): userdata, ...
---@field write_pixels fun(id: integer, x: integer, y: integer, w: integer, h: integer, bytes: string)
---@field draw_into fun(id: integer, draw: function, ...: any): true?
---@field draw_world fun(id: integer, draw_object: function, ...: number): true?
