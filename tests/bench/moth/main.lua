-- Runs the scene that the first argument names.
function moth.load(arguments)
  require(arguments[1])(table.unpack(arguments, 2))
end
