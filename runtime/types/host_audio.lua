---@meta

---@class (partial) Host
---@field load_sound fun(path: string): any, any, number, number
---@field start_voice fun(voice: integer, clip: userdata, bus: integer, from: number, to: number, fade_in: number)
---@field read_loudness fun(ticks: integer): number, number
---@field read_samples fun(ticks: integer): number[], number[]
