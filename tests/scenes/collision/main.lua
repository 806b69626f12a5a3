-- An empty stage: each test sets up its own scene.
function moth.load(arguments)
  _G.arguments = arguments
end
