---@meta

---`0xRRGGBB`, or `{r, g, b}` from 0 to 1 with an optional fourth value that multiplies `alpha`.
---@alias moth.Color integer|number[]

---Any of the fields of an object, and any of the game's own.
---@class (partial) moth.Fields: moth.Object
