asset_sources = files('config.c', 'document.c', 'json.c', 'xml.c')
asset_needs = [base, cjson, expat]
subdir('font')
subdir('image')
subdir('map')
subdir('pack')
subdir('save')
subdir('sound')

asset_library = static_library('asset', asset_sources, dependencies: asset_needs)
asset = declare_dependency(link_with: asset_library, dependencies: base)
