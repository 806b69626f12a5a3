"""Sound files as programs write them, for the tests and the fuzzer."""
import struct
import subprocess

# The name, and what sox is told.
SOX_FORMATS = {
    "8.wav": "-b 8", "16.wav": "-b 16", "24.wav": "-b 24", "32.wav": "-b 32 -e signed",
    "float.wav": "-b 32 -e float", "double.wav": "-b 64 -e float", "rifx.wav": "-b 16 -B",
    "mu.wav": "-e mu-law", "a.wav": "-e a-law", "ima.wav": "-e ima-adpcm", "ms.wav": "-e ms-adpcm",
    "gsm.wav": "-e gsm-full-rate -c 1", "a.w64": "-b 24", "8.aiff": "-b 8", "24.aiff": "-b 24",
    "a.aifc": "-b 32 -e float", "a.au": "-b 16", "mu.au": "-e mu-law", "a.caf": "-b 16",
    "a.8svx": "", "8.voc": "-b 8 -c 1",
    "a.sph": "-b 16", "a.ircam": "-b 16", "a.avr": "-b 16", "16.paf": "-b 16", "a.pvf": "-b 16",
    "a.wve": "-r 8000 -c 1", "a.htk": "-r 16000 -c 1", "24.paf": "-b 24", "a.mat4": "-b 16",
    "a.mat5": "-b 16", "a.sds": "-r 20000 -c 1 -b 8",
    "16.flac": "-b 16", "24.flac": "-b 24", "a.ogg": "", "a.mp2": "-r 32000", "a.mp3": "",
}


def run(*words, given=b""):
    """Both ends are pipes, so the program cannot go back to finish a header."""
    return subprocess.run(list(map(str, words)), input=given, check=True,
                          capture_output=True).stdout


def sox(*words, given=b""):
    return run("sox", "-V1", "-R", *words, given=given)


def synth(seconds, rate=22050, channels=2, options="-t wav", path="-"):
    """No two stretches of it are alike. Its header knows the length only if it has a `path`."""
    return sox("-n", "-r", rate, "-c", channels, *options.split(), path, "synth", seconds,
               *"sine 200-3000 pinknoise vol 0.4".split())


def wav(frames, rate=22050, channels=2):
    samples = synth(frames / rate, rate, channels, "-t s16")
    return riff(chunk(b"fmt ", struct.pack("<HHIIHH", 1, channels, rate, rate * channels * 2,
                                           channels * 2, 16)), chunk(b"data", samples))


def chunk(name, contents):
    return name + struct.pack("<I", len(contents)) + contents + bytes(len(contents) % 2)


def riff(*chunks):
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks))


def with_loop(file, first, last):
    return riff(file[12:], chunk(b"smpl", struct.pack("<28xI4x8xII8x", 1, first, last)))


def id3(size, padding=0):
    return b"ID3\3\0\0\0\0" + bytes([size >> 7, size & 127]) + bytes(size + padding)


def vorbis(source, *options):
    """All have the same serial number."""
    return run("oggenc", "-Q", "-s", 1, *options, "-", given=source)


def opus(source, *options):
    return run("opusenc", "--quiet", "--comp", 0, "--serial", 1, *options, "-", "-", given=source)


def lame(source, path, *options):
    run("lame", "--quiet", "-q", 7, *options, "-", path, given=source)
    return path.read_bytes()


def unassigned(file):
    """An Opus file of one channel, as if that were for no speaker in particular."""
    page = bytearray(file[:22] + b"\0\0\0\0\1\x16" + file[28:46] + b"\xff\1\0\0")
    checksum = 0
    for byte in page:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ (0x104c11db7 if checksum >> 31 else 0)
    page[22:26] = struct.pack("<I", checksum)
    return bytes(page) + file[47:]


def alac(source, path, bits):
    path.with_suffix(".wav").write_bytes(source)
    run("sndfile-convert", f"-alac{bits}", path.with_suffix(".wav"), path)
    return path.read_bytes()


def voc(*blocks):
    """The first block sets 8-bit samples at 10,000 Hz, and the others go on from it."""
    return b"Creative Voice File\x1a\x1a\0\x0a\1\x29\x11" + b"".join(
        struct.pack("<I", len(block) << 8 | (2 if number else 1)) + block
        for number, block in enumerate([b"\x9c\0" + blocks[0], *blocks[1:]])) + b"\0"


def g726(bits, codes):
    return struct.pack(">4s5I4x", b".snd", 28, len(codes), {3: 25, 4: 23, 5: 26}[bits], 8000,
                       1) + codes
