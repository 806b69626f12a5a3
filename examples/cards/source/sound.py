#!/usr/bin/env python3
"""Synthesises the effects and the music in sound/. Needs oggenc."""
import math
import random
import struct
import subprocess
import wave
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "sound"
RATE = 22050


def bell(note, seconds, volume=0.3):
    """A music box's tooth, at a MIDI note."""
    step, count = math.tau * 440 * 2 ** ((note - 69) / 12) / RATE, int(seconds * RATE)
    return [volume * min(1, i / 60) * (1 - i / count) * math.exp(-3 * i / count)
            * (math.sin(step * i) + 0.25 * math.sin(2 * step * i)
               + 0.2 * math.exp(-i / 1500) * math.sin(5 * step * i))
            for i in range(count)]


def rustle(seconds, brightness, volume):
    chance, level, samples, count = random.Random(1), 0, [], int(seconds * RATE)
    for i in range(count):
        level += brightness * (chance.uniform(-1, 1) - level)
        samples.append(volume * level * min(1, 12 * i / count) * (1 - i / count) ** 3)
    return samples


def mix(parts, loop_seconds=None):
    """Adds up (start in seconds, samples). In a loop, tails ring on at the beginning."""
    end = max(int(start * RATE) + len(samples) for start, samples in parts)
    total = [0] * (int(loop_seconds * RATE) if loop_seconds else end)
    for start, samples in parts:
        for i, sample in enumerate(samples, int(start * RATE)):
            total[i % len(total)] += sample
    return total


def waltz():
    beat, parts = 0.6, []
    chords = [(45, 60, 64), (41, 57, 60), (48, 55, 64), (43, 59, 62),
              (45, 60, 64), (50, 57, 65), (41, 57, 60), (40, 56, 59)] * 2
    tune = [(76, 0, 72), (69, 72, 77), (76, 0, 79), (74, 0, 0),
            (72, 76, 81), (77, 0, 74), (72, 0, 69), (71, 0, 0),
            (76, 81, 83), (84, 0, 81), (79, 76, 72), (74, 0, 71),
            (72, 0, 76), (74, 77, 74), (72, 71, 69), (68, 0, 71)]
    for bar, (chord, notes) in enumerate(zip(chords, tune)):
        for i in range(3):
            start = (bar * 3 + i) * beat
            parts.append((start, bell(chord[i], 2.4, 0.1 if i else 0.17)))
            if notes[i]:
                tooth = bell(notes[i], 2, 0.17)
                parts += [(start, tooth), (start + beat * 0.75, [v * 0.22 for v in tooth])]
    return mix(parts, len(chords) * 3 * beat)


def save(name, samples):
    path = FOLDER / f"{name}.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *(round(v * 32767) for v in samples)))
    subprocess.run(["oggenc", "--quiet", "--quality", "1", "--serial", "1", path], check=True)
    path.unlink()


def main():
    save("lift", rustle(0.1, 0.6, 0.35))
    save("drop", mix([(0, rustle(0.09, 0.3, 0.7)), (0, bell(48, 0.08))]))
    save("refuse", mix([(0, bell(50, 0.15)), (0.09, bell(46, 0.22))]))
    save("click", bell(79, 0.07, 0.22))
    save("home", bell(69, 0.8, 0.25))
    save("win", mix([(i * 0.11, bell(note, 1.6, 0.2))
                     for i, note in enumerate((57, 64, 69, 73, 76, 81, 85, 88))]))
    save("lose", mix([(0, rustle(0.8, 0.12, 1.2))]
                     + [(0.3 + i * 0.3, bell(note, 1.4)) for i, note in enumerate((64, 60, 57))]))
    save("waltz", waltz())


if __name__ == "__main__":
    main()
