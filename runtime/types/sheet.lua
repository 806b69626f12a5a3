---@meta
-- What `host.read_sheet` gives.

---A rectangle with a pivot, as a fraction of it, and the borders of a nine-slice.
---@class SheetPiece
---@field name string
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field pivot_x number
---@field pivot_y number
---@field left integer
---@field top integer
---@field right integer
---@field bottom integer

---@class SheetFrame: SheetPiece
---@field picture integer
---@field rotated 0|1
---@field source_x integer
---@field source_y integer
---@field source_width integer
---@field source_height integer
---@field seconds number 0 where the file does not say

---@class SheetKey: SheetPiece
---@field frame integer
---@field data? string

---@class SheetTag
---@field name string
---@field direction string
---@field repeats integer
---@field first integer
---@field count integer
---@field names? string[] instead of `first` and `count`
