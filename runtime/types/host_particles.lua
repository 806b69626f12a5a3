---@meta

---@class (partial) Host
---@field create_effect fun(options: table): userdata
---@field start_emitter fun(slot: integer, effect: userdata, serial: integer)
---@field burst_particles fun(self: userdata, slot: integer, count: integer)
---@field set_particle_rate fun(self: userdata, slot: integer, rate: number)
---@field count_particles fun(self: userdata, slot: integer): integer
---@field particles_spent fun(self: userdata, slot: integer): 0|1
