local RATE, DELAY = 48000, 64

-- The level of what is not the sine, in decibels against the sine of the files.
local function error_db(t, ticks, elapsed_ticks, amplitude, hertz)
  local samples, squares = t:samples(ticks), 0
  local first = elapsed_ticks * RATE / 60 - #samples - DELAY - 1
  for i, sample in ipairs(samples) do
    squares = squares + (sample - amplitude * math.sin(2 * math.pi * hertz * (first + i) / RATE)) ^ 2
  end
  return 10 * math.log(squares / #samples / 0.125) / math.log(10)
end

local function largest_step(samples)
  local largest = 0
  for i = 2, #samples do
    largest = math.max(largest, math.abs(samples[i] - samples[i - 1]))
  end
  return largest
end

local function check_sine(t, hertz, pitch, amplitude, most_db)
  local voice = moth.sound("sine_" .. hertz .. ".wav"):play { loop = true, pitch = pitch }
  t:step(8)
  local db = error_db(t, 3, 8, amplitude, hertz * pitch)
  t:ok(db < most_db, string.format("%d Hz at pitch %g is off by %.1f dB", hertz, pitch, db))
  voice:stop()
  t:step() -- two together would wake the limiter
end

test("a looped sine is clean and in phase at any pitch", function(t)
  math.randomseed(1)
  for _ = 1, 30 do
    check_sine(t, 1000, 2 ^ (math.random() * 6 - 3), 0.5, -85)
  end
  for _, pitch in ipairs { 0.3, 0.77, 1 } do
    check_sine(t, 15000, pitch, 0.5, -85)
  end
end)

test("a note that is pitched past hearing does not alias", function(t)
  for _, pitch in ipairs { 1.75, 2, 2.9, 3.2, 5.5, 8 } do
    check_sine(t, 15000, pitch, 0, -85)
  end
end)

test("ticks that nobody listens to keep the phase", function(t)
  moth.sound("long.wav"):play { loop_start = 0.2, pitch = 1.3 }
  t:step(5000)
  t:ok(error_db(t, 10, 5000, 0.5, 65) < -85)
end)

test("a pause resumes at the very sample", function(t)
  for _, case in ipairs { { "sine_1000.wav", 1000 }, { "long.wav", 50 } } do
    local voice = moth.sound(case[1]):play { loop = true, pitch = 1.01 }
    t:step(97)
    voice.paused = true
    t:step(13)
    voice.paused = false
    t:step(3)
    t:ok(error_db(t, 2, 100, 0.5, case[2] * 1.01) < -85)
    voice:stop()
  end
end)

-- The sound is the constant 0.5, so any step in the mix comes from the mixer.
test("no change clicks", function(t)
  local flat, bus = moth.sound("flat.wav"), moth.bus("effects")
  local voice = flat:play { loop = true, position = 0.5 }
  local changes = {
    function() voice.volume = math.random() end,
    function() voice.pan = math.random(-1, 1) end,
    function() voice.pitch = 0.5 + math.random() * 7 end,
    function() voice.position = 0.1 + math.random() / 2 end,
    function() voice.paused = math.random() < 0.3 end,
    function() voice:fade(math.random(), math.random(0, 2) / 50) end,
    function() bus.volume = math.random() end,
    function() bus.paused = math.random() < 0.3 end,
    function()
      voice:stop(math.random(0, 1) / 30)
      voice = flat:play { loop = true, position = 0.5 }
    end,
  }
  math.randomseed(2)
  for _ = 1, 5 do
    for _ = 1, 300 do
      changes[math.random(#changes)]()
      t:step()
    end
    local left, right = t:samples(300)
    t:ok(t:loudness(300) > 0.02)
    t:near({ largest_step(left), largest_step(right) }, { 0, 0 }, 0.003)
  end
end)

test("a fade or a stop shorter than a ramp does not click", function(t)
  local voice = moth.sound("flat.wav"):play { loop = true, position = 0.5, fade_in = 1e-5 }
  t:step(2)
  voice:fade(0.1, 1e-5)
  t:step(2)
  moth.bus("master"):fade(2, 1e-5)
  t:step(2)
  voice:stop(1e-5)
  t:step(2)
  t:near(largest_step(t:samples(8)), 0, 0.005)
end)

test("a file that begins and ends far from silence does not click", function(t)
  moth.sound("flat.wav"):play { pitch = 8 }
  t:step(10)
  t:near(largest_step(t:samples(10)), 0, 0.1)
end)

test("a stolen voice fades out", function(t)
  local flat = moth.sound("flat.wav")
  local loud = flat:play { position = 0.5 }
  t:step(3)
  for _ = 1, 256 do
    flat:play { volume = 0 }
  end
  t:step(3)
  t:equal({ loud.done, (t:loudness()) }, { true, 0 })
  t:near(largest_step(t:samples(6)), 0.5 / 384, 1e-4)
end)

test("many loud voices are turned down, not clipped, and the level comes back", function(t)
  local sine = moth.sound("sine_1000.wav")
  sine:play { loop = true }
  t:step(6)
  for _ = 1, 40 do
    sine:play { loop = true, bus = "crowd" }
  end
  t:step(30)
  t:ok(largest_step(t:samples(36)) < 0.2) -- a full-scale sine's is 0.13
  t:ok(error_db(t, 10, 36, 1, 1000) < -40)
  moth.bus("crowd"):stop()
  t:step(90)
  t:ok(error_db(t, 3, 126, 0.5, 1000) < -60)
end)

test("the duration of a sound is read-only", function(t)
  t:fails(function() moth.sound("flat.wav").duration = 9 end, "the field duration of a sound is read-only")
end)
