#!/usr/bin/env python3
"""Makes the game's effects and music in ../sounds. Needs oggenc, from vorbis-tools."""
import math
import random
import struct
import subprocess
import wave
from pathlib import Path

SOUNDS = Path(__file__).resolve().parent.parent / "sounds"
RATE = 22050
# Timbres: the pitch and strength of each partial.
BELL = [(1, 1), (2, 0.35), (3.01, 0.15), (4.2, 0.08)]
REED = [(1, 1), (2, 0.5), (3, 0.35), (4, 0.15), (5, 0.1)]
SOFT = [(1, 1), (2, 0.2)]


def note(key, seconds, timbre, slide=0, attack=0.004):
    """A MIDI key that dies away, sliding by so many semitones."""
    samples, phase, count = [], 0, int(seconds * RATE)
    for i in range(count):
        phase += math.tau * 440 * 2 ** ((key + slide * i / count - 69) / 12) / RATE
        level = min(1, i / RATE / attack) * (1 - i / count) ** 2.5
        samples.append(level * sum(gain * math.sin(phase * pitch) for pitch, gain in timbre))
    return samples


def hiss(seconds, brightness):
    samples, value, count = [], 0, int(seconds * RATE)
    for i in range(count):
        value += (random.uniform(-1, 1) - value) * brightness
        samples.append(value / math.sqrt(brightness) * min(1, i / 60) * (1 - i / count) ** 2)
    return samples


def mix(parts, loop=None):
    """Sums (start, gain, samples). What passes the end of a loop goes round to its start."""
    length = int(loop * RATE) if loop else max(int(at * RATE) + len(s) for at, _, s in parts)
    total = [0] * length
    for at, gain, samples in parts:
        for i, sample in enumerate(samples, int(at * RATE)):
            total[i % length] += gain * sample
    return total


def chime(keys, gap, seconds):
    return mix([(i * gap, 1, note(key, seconds, BELL)) for i, key in enumerate(keys)])


def music(beat, drums):
    """A waltz of sixteen bars in D minor."""
    chords = [(50, 3), (46, 4), (43, 3), (45, 4), (50, 3), (48, 4), (46, 4), (45, 4)]
    tune = [74, 0, 77, 81, 0, 77, 82, 0, 81, 77, 0, 74, 79, 0, 82, 86, 82, 79, 81, 0, 0, 76, 73, 76,
            74, 77, 81, 86, 0, 81, 84, 0, 79, 76, 0, 79, 77, 0, 74, 82, 81, 77, 76, 0, 73, 69, 0, 0]
    parts = []
    for i, key in enumerate(tune):
        root, third = chords[i // 6]
        if key:
            bell = note(key, 1.1, BELL)
            parts += [(i * beat, 0.5, bell), ((i + 1.5) * beat, 0.14, bell)]
        if i % 3 == 0:
            parts.append((i * beat, 0.7, note(root - 12 + i % 6 // 3 * 7, beat * 4, REED)))
        else:
            parts += [(i * beat, 0.2, note(root + 12 + step, beat * 1.5, SOFT, attack=0.03))
                      for step in (0, third, 7)]
        if drums:
            thump = note(48, 0.2, SOFT, -24) if i % 3 == 0 else hiss(0.07, 0.7)
            parts += [(i * beat, 1.1 if i % 3 == 0 else 0.35, thump),
                      ((i + 0.5) * beat, 0.3, note(root, beat, REED))]
    return mix(parts, loop=len(tune) * beat)


def save(name, samples, peak):
    gain = peak * 32767 / max(map(abs, samples))
    data = struct.pack(f"<{len(samples)}h", *(round(sample * gain) for sample in samples))
    if name.endswith(".ogg"):
        subprocess.run(["oggenc", "--quiet", "--raw", "--raw-chan=1", f"--raw-rate={RATE}",
                        "--quality=1", "--serial=1", "-o", SOUNDS / name, "-"],
                       input=data, check=True)
        return
    with wave.open(str(SOUNDS / name), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(data)


def main():
    random.seed(1)
    save("shoot.wav", note(86, 0.08, SOFT, -12), 0.12)
    save("hit.wav", mix([(0, 1, hiss(0.04, 0.5)), (0, 1, note(60, 0.05, SOFT, -8))]), 0.15)
    save("banish.wav", mix([(0, 0.6, hiss(0.2, 0.2)), (0, 1, note(67, 0.22, BELL, 14))]), 0.35)
    save("volley.wav", note(55, 0.2, SOFT, -7, attack=0.02), 0.22)
    save("ember.wav", chime([86, 93], 0.04, 0.14), 0.18)
    save("hurt.wav", mix([(0, 1, hiss(0.2, 0.3)), (0, 1, note(57, 0.35, REED, -20))]), 0.6)
    save("flare.ogg", mix([(0, 2, hiss(0.8, 0.12)), (0, 1, chime([74, 81, 86], 0.05, 0.8))]), 0.6)
    save("toll.ogg", mix([(0, 1, note(50, 2.5, BELL)), (0, 0.5, note(65.1, 2, BELL))]), 0.55)
    save("roar.ogg", mix([(0, 2, hiss(1.6, 0.04)), (0, 1, note(43, 1.6, REED, -12, 0.2))]), 0.7)
    save("win.ogg", chime([62, 66, 69, 74, 78, 81, 86], 0.13, 1.8), 0.55)
    save("lose.ogg", chime([69, 65, 62, 61, 50], 0.3, 1.6), 0.5)
    save("night.ogg", music(0.36, drums=False), 0.4)
    save("boss.ogg", music(0.22, drums=True), 0.5)


if __name__ == "__main__":
    main()
