---@meta
-- src/script/bind/text.c has the details.

---@class (partial) Host
---@field create_font fun(paths: string[], spec: table): userdata?, number, integer, integer
---@field normalize fun(text: string): string
---@field set_text fun(text: any, font: userdata, align: integer, slot: integer)
---@field draw_text fun(text: any, font: userdata, align: integer, x?: number, y?: number)
---@field measure_text fun(text: any, font: userdata, align: integer, width: number|false): number, number, integer
