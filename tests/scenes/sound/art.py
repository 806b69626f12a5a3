#!/usr/bin/env python3
"""Writes the sounds that these tests use."""
import math
import struct
from pathlib import Path


def write(name, rate, frames):
    """As 32-bit floats. A frame is a tuple of a sample for each channel."""
    channels = len(frames[0])
    data = b"".join(struct.pack(f"<{channels}f", *frame) for frame in frames)
    header = struct.pack("<4sI4s4sIHHIIHH4sI", b"RIFF", 36 + len(data), b"WAVE", b"fmt ", 16, 3,
                         channels, rate, rate * channels * 4, channels * 4, 32, b"data", len(data))
    Path(__file__).with_name(name).write_bytes(header + data)


def sine(hertz, rate, seconds):
    return [(0.5 * math.sin(2 * math.pi * hertz * i / rate),) for i in range(round(rate * seconds))]


write("sine_1000.wav", 44100, sine(1000, 44100, 0.01))
write("sine_15000.wav", 44100, sine(15000, 44100, 0.01))
write("flat.wav", 1000, [(0.5,)] * 1000)
write("sides.wav", 1000, [(0.5, -0.25)] * 200)
write("long.wav", 1000, sine(50, 1000, 10.2))
