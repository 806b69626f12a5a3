-- flat.wav is a second of the value 0.5, so what is heard is half the gain.
local function play(options)
  return moth.sound("flat.wav"):play(options)
end

local function level(t)
  local left, right = t:samples()
  return { left[#left] * 2, right[#right] * 2 }
end

test("a sound is cached by its path", function(t)
  t:ok(moth.sound("flat.wav") == moth.sound("./tests/../flat.wav"))
  t:equal({ moth.sound("flat.wav").duration, moth.sound("long.wav").duration }, { 1, 10.2 })
end)

test("a voice lasts its duration over its pitch, whatever the time scale", function(t)
  for _, case in ipairs { { 1, 60, 1 }, { 2, 30, 0 }, { 0.25, 240, 3 } } do
    moth.time_scale = case[3]
    local voice = play { pitch = case[1] }
    t:step(case[2] - 1)
    t:near({ voice.playing, voice.done, voice.position }, { true, false, 1 - 1 / case[2] })
    t:near(level(t), { 1, 1 }, 0.1)
    t:step()
    t:near({ voice.playing, voice.done, voice.position }, { false, true, 1 })
    t:step(5) -- the filter rings for 16 samples of the file
    t:equal(t:loudness(), 0)
  end
end)

test("a loop plays its beginning once", function(t)
  local voice = play { loop_start = 0.5, loop_end = 0.75 }
  t:step(44)
  t:near(voice.position, 44 / 60)
  t:step(1 + 15 * 1000 + 3)
  t:near(voice.position, 0.55)
  t:near(level(t), { 1, 1 })
end)

test("volume, pan and buses multiply", function(t)
  local voice = play { volume = 0.5, pan = -0.5, bus = "music" }
  moth.bus("music").volume = 0.5
  moth.bus("master").volume = 0.8
  moth.bus("effects").volume = 0
  t:step(3)
  t:near(level(t), { 0.2, 0.2 * math.sqrt(0.5) })
  voice.pan = 1
  t:step()
  t:near(level(t), { 0, 0.2 })
end)

test("the sides of a stereo file stay apart", function(t)
  moth.sound("sides.wav"):play()
  t:step(6)
  t:near(level(t), { 1, -0.5 })
end)

test("fades are straight lines", function(t)
  local voice = play { loop = true, fade_in = 1 }
  t:step(15)
  t:near(level(t), { 0.25, 0.25 }, 0.005)
  t:step(45)
  voice:fade(0.2, 1)
  t:step(30)
  t:near({ voice.volume, level(t)[1] }, { 0.6, 0.6 }, 0.005)
  t:step(30)
  moth.bus("effects"):fade(3, 1)
  t:step(30)
  t:near({ moth.bus("effects").volume, level(t)[1] }, { 2, 0.4 }, 0.005)
  t:step(30)
  voice:stop(0.5)
  t:step(15)
  t:near({ voice.done, level(t)[1] }, { false, 0.3 }, 0.005)
  t:step(15)
  t:ok(voice.done)
end)

test("a voice can be tweened and waited for", function(t)
  local voice, ended = play(), false
  moth.tween(voice, 0.5, { volume = 0.5 })
  moth.start(function()
    moth.wait(voice)
    ended = true
  end)
  t:step(15)
  t:near({ voice.volume, ended }, { 0.75, false })
  t:step(46)
  t:ok(ended)
end)

test("a voice stands still while it, a bus or its owner is paused", function(t)
  local scene = moth.spawn {}
  local voice = play { owner = moth.spawn { parent = scene } }
  for i, subject in ipairs { voice, moth.bus("effects"), moth.bus("master"), scene } do
    t:step(6)
    subject.paused = true
    t:ok(not voice.playing)
    t:step(100)
    t:near({ voice.position, voice.done, (t:loudness(99)) }, { i / 10, false, 0 })
    subject.paused = false
    t:ok(voice.playing)
  end
  t:step(33)
  t:near(level(t), { 1, 1 })
  moth.destroy(scene)
  t:step(2)
  t:equal({ voice.done, (t:loudness()) }, { true, 0 })
end)

test("finished is called only for a voice that plays to its end", function(t)
  local calls = {}
  local function finished(voice)
    calls[#calls + 1] = voice
  end
  local owner = moth.spawn {}
  local whole = play { finished = finished }
  play({ finished = finished }):stop(0.5)
  play { finished = finished, owner = owner }
  t:step(60)
  moth.destroy(owner)
  t:equal(#calls, 0)
  t:step(5)
  t:ok(#calls == 1 and rawequal(calls[1], whole))
end)

test("a bus stops its own voices, and the master all", function(t)
  local effect, music = play(), play { bus = "music" }
  moth.bus("effects"):stop()
  t:equal({ effect.done, music.done }, { true, false })
  moth.bus("master"):stop()
  t:ok(music.done)
end)

test("a voice that is done keeps its values, and leaves its successor alone", function(t)
  local old = play { volume = 0.3, position = 0.25 }
  old:stop()
  local new = play()
  old.volume = 0
  old:stop()
  t:equal({ old.volume, old.position, old.done, new.volume, new.done }, { 0.3, 0.25, true, 1, false })
end)

test("too many voices take the place of the oldest, and spare loops and music", function(t)
  local music, loop, shots = moth.sound("long.wav"):play(), play { loop = true }, {}
  for i = 1, 1000 do
    shots[i] = play()
  end
  t:equal({ music.done, loop.done, shots[746].done, shots[747].done }, { false, false, true, false })
end)

test("a test sees what played, until the game starts afresh", function(t)
  t:step(3)
  local voice = play { pitch = 2, bus = "ui" }
  moth.sound("long.wav"):play()
  t:step(2)
  t:equal(#t:sounds(), 2)
  t:equal(t:sounds("./flat.wav"), {
    { path = "flat.wav", tick = 3, volume = 1, pan = 0, pitch = 2, loop = false, bus = "ui", voice = voice },
  })
  t:restart()
  t:equal({ t:sounds(), t:loudness(60) }, { {}, 0, 0 })
  t:restart { "sine_1000.wav" }
  voice:stop()
  t:step(2000)
  t:equal({ #t:sounds(), t:sounds()[1].tick }, { 1, 0 })
  t:near({ t:loudness(300) }, { 0.5 * math.sqrt(0.5), 0.5 }, 1e-3)
end)

test("draw callbacks cannot change sound", function(t)
  local voice = play()
  function moth.draw()
    t:ok(voice.playing)
    t:fails(play, "a draw callback cannot")
    t:fails(function() voice.volume = 0 end, "a draw callback cannot")
  end
  t:pixel(0, 0)
end)

test("bad arguments are named", function(t)
  local voice = play()
  for _, name in ipairs { "volume", "pan", "pitch", "position", "paused", "loop", "loop_start", "loop_end", "fade_in",
    "bus", "owner", "finished" } do
    for _, value in ipairs { 0 / 0, -2, math.huge, {} } do
      t:fails(function() play { [name] = value } end, "sound:play: " .. name)
      t:fails(function() voice[name] = value end, name)
    end
  end
  t:fails(function() play { volum = 1 } end, 'did you mean "volume"')
  t:fails(function() play { loop_start = 0.5, loop_end = 0.5 } end, "more than loop_start")
  t:fails(moth.sound("flat.wav").play, "call it with a colon")
  t:fails(voice.stop, "call it with a colon")
  t:fails(function() voice:fade(1) end, "voice:fade: the time")
  t:fails(function() moth.bus("music").volume = -1 end, "bus.volume")
  t:fails(function() moth.sound("none.wav") end, "none.wav: no such file")
  t:fails(function() moth.sound("main.lua") end, "main.lua: not a WAV, Ogg, FLAC or MP3 file")
  t:fails(function()
    for i = 1, 64 do
      moth.bus("bus " .. i)
    end
  end, "limit of 64")
  t:equal(#t:sounds(), 1)
end)

test("an endless tween ends with its voice", function(t)
  local task = moth.tween(play(), 0.1, { pan = 1 }, { times = math.huge, yoyo = true })
  t:step(58)
  t:equal(task.done, false)
  t:step(4)
  t:equal(task.done, true)
end)
