-- One great burst that drifts, falls and fades.
return function(count)
  moth.spawn {
    x = 640,
    y = 360,
    emitter = moth.emitter {
      image = moth.image("dot.png", { filter = "nearest" }),
      burst = tonumber(count),
      width = 1200,
      height = 640,
      life = { 10, 20 },
      speed = { 10, 40 },
      gravity_y = 30,
      colors = { 0xffffff, 0xff0000 },
      alphas = { 1, 0 },
    },
  }
end
