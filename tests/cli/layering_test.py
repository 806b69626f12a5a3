"""Includes point one way, and each library has one module that uses it."""
import re
import unittest
from pathlib import Path

from support import ROOT

# What a module may include besides itself and `base`.
MODULES = {
    "base": "",
    "platform": "",
    "asset": "",
    "render": "",
    "render/software": "render platform",
    "render/vulkan": "render platform",
    "gfx": "render asset",
    "scene": "gfx render asset",
    "input": "platform asset",
    "audio": "platform asset",
    "collision": "platform asset",
    "script": "platform asset audio render gfx scene input collision",
    "app": "platform asset render render/software render/vulkan gfx scene input script",
    "tools": "platform asset render gfx scene input script app",
}
STANDARD = ("assert ctype errno float inttypes limits math stdalign stdarg stdatomic stdbool "
            "stddef stdint stdio stdlib string").split()
# Every other header is the system's or SDL's, and so belongs to `platform`.
OWNERS = {
    r"stb_image|cJSON|expat|zlib|zstd|pcre2|hb[-.]": "asset",
    r"utf8proc|unicode/|linebreak": "base",
    r"vorbis/|opusfile|FLAC/|gsm|miniaudio": "asset",
    r"stb_rect_pack": "render",
    r"\w+intrin\.h|arm_neon": "render/software",
    r"vulkan/|shaders/": "render/vulkan",
    r"lua|lauxlib": "script",
}


def module_of(path):
    folders = [str(folder) for folder in Path(path).parents]
    return next((folder for folder in folders if folder in MODULES), folders[0])


def includes():
    """Each one as its file, that file's module, its header, and the header's module or None."""
    for path in sorted((ROOT / "src").rglob("*.[ch]")):
        for header in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', path.read_text(), re.M):
            ours = module_of(header) if (ROOT / "src" / header).exists() else None
            if header.startswith("schema/"):  # generated, and named for its module
                ours = Path(header).stem.replace("bindings", "script")
            yield path.name, module_of(path.relative_to(ROOT / "src")), header, ours


class Layering(unittest.TestCase):
    def test_every_module_is_in_the_table(self):
        self.assertEqual({module for _, module, _, _ in includes()}, set(MODULES))

    def test_modules_include_only_those_below_them(self):
        self.assertEqual([(file, header) for file, module, header, ours in includes()
                          if ours not in [None, "base", module, *MODULES[module].split()]], [])

    def test_each_library_has_one_user(self):
        def owner(header):
            return next((name for start, name in OWNERS.items() if re.match(start, header)),
                        "platform")
        self.assertEqual([(file, header) for file, module, header, ours in includes()
                          if not ours and header[:-2] not in STANDARD and owner(header) != module],
                         [])
