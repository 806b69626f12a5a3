function moth.load(arguments)
  if arguments[1] then
    moth.sound(arguments[1]):play { loop = true }
  end
end
