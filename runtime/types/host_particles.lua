---@meta

---@class (partial) Host
---@field create_effect fun(options: table): userdata
---@field start_emitter fun(slot: integer, effect: userdata, serial: integer)
