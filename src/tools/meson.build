tools_library = static_library(
  'tools',
  files(
    'info.c',
    'new/new.c',
    'overlay/overlay.c',
    'overlay/pages.c',
    'overlay/panel.c',
    'pack/pack.c',
  ),
  dependencies: [app, asset, gfx, render, input, platform, scene, script],
)
tools = declare_dependency(link_with: tools_library, dependencies: app)
