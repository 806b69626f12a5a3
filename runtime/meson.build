runtime_files = files(
  'camera.lua', 'check.lua', 'clock.lua', 'data.lua', 'difference.lua', 'fields.lua', 'game.lua',
  'gfx.lua', 'groups.lua', 'images.lua', 'input.lua', 'kinds.lua', 'loops.lua', 'moth.lua',
  'objects.lua', 'order.lua', 'rosters.lua', 'sandbox.lua', 'space.lua', 'start.lua',
  'testing.lua', 'window.lua', 'world.lua',
)
