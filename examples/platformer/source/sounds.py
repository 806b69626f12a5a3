#!/usr/bin/env python3
"""Synthesises the effects and the waltz. Needs oggenc."""
import math
import random
import struct
import subprocess
import wave
from pathlib import Path

SOUNDS = Path(__file__).resolve().parent.parent / "sounds"
RATE = 22050
BELL, REED, SOFT = ((1, 1), (2, 0.3), (4, 0.12)), ((1, 1), (3, 0.3), (5, 0.12)), ((1, 1), (2, 0.2))


def tone(note, seconds, partials=BELL, slide=0):
    """A MIDI note that dies away, and slides by so many semitones."""
    samples, phase, count = [], 0, int(seconds * RATE)
    for i in range(count):
        phase += math.tau * 440 * 2 ** ((note + slide * i / count - 69) / 12) / RATE
        level = min(1, i / 90) * (1 - i / count) ** 2.5
        samples.append(level * sum(size * math.sin(phase * n) for n, size in partials))
    return samples


def noise(seconds, brightness):
    samples, value, count, chance = [], 0, int(seconds * RATE), random.Random(1)
    for i in range(count):
        value += (chance.uniform(-1, 1) - value) * brightness
        samples.append(value * min(1, i / 200) * (1 - i / count) ** 2 / math.sqrt(brightness))
    return samples


def mix(parts, loop=None):
    """Parts are (start, volume, samples). What rings past the end of a loop wraps around."""
    count = int(loop * RATE) if loop else max(int(at * RATE) + len(part) for at, _, part in parts)
    samples = [0] * count
    for at, volume, part in parts:
        for i, value in enumerate(part, int(at * RATE)):
            samples[i % count] += volume * value
    return samples


def chime(notes, gap, ring):
    return mix([(i * gap, 1, tone(note, ring)) for i, note in enumerate(notes)])


def write(name, samples, peak):
    gain, path = peak * 32767 / max(map(abs, samples)), SOUNDS / f"{name}.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *(int(v * gain) for v in samples)))
    subprocess.run(["oggenc", "--quiet", "--quality", "3", "--serial", "1", path], check=True)
    path.unlink()


def waltz():
    beat, parts = 0.42, []
    chords = [(45, 3), (41, 4), (48, 4), (43, 4), (45, 3), (38, 3), (40, 4), (40, 4),
              (41, 4), (43, 4), (48, 4), (45, 3), (38, 3), (40, 4), (45, 3), (45, 3)]
    tune = """76 - 72  69 72 77  76 - 79  74 - -  72 76 81  77 - 74  71 74 76  68 - 71
              69 72 77  79 - 74  76 79 84  81 - 76  77 76 74  71 - 68  69 - -  - 72 74"""
    for bar, (root, third) in enumerate(chords):
        parts.append((bar * 3 * beat, 0.9, tone(root, 1.4, SOFT)))
        for step in 1, 2:
            for note in root + 12 + third, root + 19:
                parts.append(((bar * 3 + step) * beat, 0.2, tone(note, 0.45, REED)))
    for step, word in enumerate(tune.split()):
        if word != "-":
            bell = tone(int(word), 1.3)
            parts += [(step * beat, 0.6, bell), ((step + 1.5) * beat, 0.14, bell)]
    return mix(parts, len(chords) * 3 * beat)


write("jump", tone(60, 0.16, REED, 14), 0.25)
write("land", noise(0.08, 0.08), 0.2)
write("firefly", chime([88, 93], 0.06, 0.25), 0.25)
write("lamp", mix([(0, 0.7, noise(0.4, 0.2)), (0.05, 1, chime([69, 76, 81, 85], 0.07, 0.7))]), 0.45)
write("stomp", mix([(0, 1, tone(55, 0.18, SOFT, -14)), (0, 0.6, noise(0.14, 0.3))]), 0.45)
write("hurt", tone(64, 0.35, REED, -20), 0.45)
write("splash", noise(0.55, 0.35), 0.4)
write("select", tone(81, 0.08), 0.2)
write("win", chime([69, 73, 76, 81, 76, 81, 85, 88], 0.12, 1.1), 0.5)
write("lose", chime([69, 65, 62, 56, 57], 0.24, 1), 0.45)
write("waltz", waltz(), 0.4)
