"""Sprite sheets in every form, against the loose pictures that they were packed from."""
import json
import random
import shutil

from PIL import Image

from support import BACKENDS, CORPUS, RED, Case, needs_corpus, solid

SAMPLES = CORPUS / "sheets"
PIVOT = {"x": 0.25, "y": 0.875}


def rect(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def loose_frames(seed, count=6):
    """Noise somewhere inside a clear picture of odd width. The last has none."""
    dice = random.Random(seed)
    frames = [Image.new("RGBA", (13, 16)) for _ in range(count)]
    for frame in frames[:-1]:
        size = dice.randint(2, 8), dice.randint(2, 10)
        noise = Image.frombytes("RGB", size, dice.randbytes(3 * size[0] * size[1]))
        frame.paste(noise, (dice.randint(0, 5), dice.randint(0, 6)))
    return frames


def pack(frames, first=0):
    """Trims the frames, and turns every other one clockwise, with magenta all around."""
    picture, entries = Image.new("RGBA", (18 * len(frames), 18), "magenta"), []
    for i, frame in enumerate(frames):
        box = frame.getbbox() or (0, 0, 0, 0)
        kept, rotated = frame.crop(box), i % 2 == 0
        picture.paste(kept.transpose(Image.ROTATE_270) if rotated else kept, (18 * i + 1, 1))
        entries.append({
            "filename": f"run_{first + i}.png", "frame": rect(18 * i + 1, 1, *kept.size),
            "rotated": rotated, "trimmed": True, "spriteSourceSize": rect(*box[:2], *kept.size),
            "sourceSize": {"w": frame.width, "h": frame.height}, "pivot": PIVOT})
    return picture, entries


def forms(frames):
    """The files of each form of sheet."""
    (whole, entries), (a, in_a), (b, in_b) = pack(frames), pack(frames[:2]), pack(frames[2:], 2)
    yield {"art/s.json": {"frames": entries, "meta": {"image": "C:\\Users\\me\\old.png"}},
           "art/s.png": whole}
    text = json.dumps({"frames": {entry["filename"]: entry for entry in entries},
                       "meta": {"image": "..\\pictures\\é a.png"}}, indent=1)
    yield {"art/s.json": "\ufeff" + text.replace("\n", "\r\n"), "pictures/é a.png": whole}
    halves = {"art/a.png": a, "art/b.png": b}
    yield {"art/s.json": {"textures": [{"image": "a.png", "frames": in_a},
                                       {"image": "old/b.png", "frames": in_b}]}, **halves}
    yield {"art/s.json": {"frames": in_a, "animations": {"run": [e["filename"] for e in entries]},
                          "meta": {"image": "a.png", "related_multi_packs": ["t.json"]}},
           "art/t.json": {"frames": in_b,
                          "meta": {"image": "b.png", "related_multi_packs": ["s.json"]}}, **halves}


# Each row holds one frame in every flip and quarter turn, a region of it, and a nine-slice.
POSES = """
local frames, animation, pivot = ...
for row, frame in ipairs(frames) do
  local y = row * 64 - 32
  for pose = 0, 15 do
    local object = moth.spawn {
      animation = animation, x = 32.3 + 64 * pose, y = y, scale = 1 + row % 2,
      scale_x = pose % 2 * 2 - 1, scale_y = pose % 4 < 2 and 1 or -1,
      rotation = math.floor(pose / 4) * math.pi / 2, origin_x = pivot[1], origin_y = pivot[2] }
    moth.playback(object):restart(row)
  end
  moth.spawn { image = frame:region(2, 3, 9, 11):region(1, 1, 6, 9), x = 1050, y = y }
  moth.spawn { image = frame:nine_slice(4, 5, 3, 6), x = 1080, y = y, width = 19, height = 26,
    origin_x = 0, origin_y = 0 }
end
"""
LOOSE = """
local frames = {}
for i = 1, 6 do frames[i] = moth.image(i .. ".png", { filter = "nearest" }) end
loadfile("poses.lua")(frames, moth.animation(frames), { 0.25, 0.875 })
"""
PACKED = """
local sheet = moth.sheet("art/s.json", { filter = "nearest" })
assert(sheet:frame "run_3" == sheet.frames[4] and sheet.frames[6].width == 13)
for i, frame in ipairs(sheet.frames) do
  for at = 0, 13 * 16 - 1 do
    local x, y = at % 13, math.floor(at / 13)
    local loose = table.concat({ moth.image(i .. ".png"):pixel(x, y) }, " ")
    assert(table.concat({ frame:pixel(x, y) }, " ") == loose)
  end
end
moth.spawn { image = moth.sheet("art/s.json").frames[6], x = 5, y = 5, scale = 0.3 }
loadfile("poses.lua")(sheet.frames, sheet:animation "run", {})
"""


class Sheets(Case):
    def test_a_packed_animation_equals_its_loose_images_under_every_flip(self):
        for seed, (pixel_art, backend) in enumerate(
                (pixel_art, backend) for pixel_art in (False, True) for backend in BACKENDS):
            frames = loose_frames(seed)
            files = {"poses.lua": POSES, **{f"{i}.png": f for i, f in enumerate(frames, 1)}}
            self.make(LOOSE, files, width=1120, height=384, pixel_art=pixel_art)
            expected = self.screenshot()
            self.assertGreater(len(expected.getcolors(1000)), 40)
            for number, form in enumerate(forms(frames)):
                if backend == "software" or number == seed:
                    with self.subTest(pixel_art=pixel_art, backend=backend, form=number):
                        self.write({"main.lua": PACKED, **form})
                        self.assert_same_picture(self.screenshot(backend=backend), expected)

    def test_inner_padding_is_no_part_of_a_frame(self):
        frame = {"frame": rect(0, 0, 8, 8), "trimmed": False, "spriteSourceSize": rect(0, 0, 4, 4),
                 "sourceSize": {"w": 4, "h": 4}, "anchor": {"x": 0, "y": 0}}
        self.make('moth.spawn { image = moth.sheet("s.json").frames[1] }',
                  {"s.json": {"frames": [frame]}, "s.png": solid(RED)})
        self.assertEqual(self.screenshot().getbbox(), (0, 0, 4, 4))

    def test_a_broken_sheet_gives_the_place_and_the_cause(self):
        frame = {"filename": "a", "frame": rect(0, 0, 8, 8)}
        tag = {"name": "t", "from": 0, "to": 0}
        for sheet, message in [
            ([], "s.json:1: expected an object with fields"),
            ({"frames": []}, "s.json: the sheet has no frames"),
            ({"frames": [{}]}, 's.json:3: "frame" is missing'),
            ({"frames": [{"frame": rect(0, -1, 8, 8)}]}, "s.json:6: y is -1, expected a whole"),
            ({"frames": [{**frame, "frame": rect(1, 0, 8, 8)}]}, "s.png is only 8 by 8"),
            ({"frames": [{**frame, "triangles": []}]}, '"a" is packed as a polygon'),
            ({"frames": [{**frame, "scale9Borders": rect(4, 4, 5, 1)}]}, "do not fit in 8 by 8"),
            ({"frames": [frame], "meta": {"image": "../../x.gif"}}, '"../../x.gif" is not beside'),
            ({"frames": [frame], "meta": {"frameTags": [{**tag, "to": 1}]}}, "to is 1"),
            ({"frames": [frame], "meta": {"frameTags": [{**tag, "direction": "up"}]}}, '"up"'),
            ({"frames": [frame], "animations": {"t": ["b"]}}, '"t" lists "b", which is no frame'),
            ({"frames": [frame], "meta": {"related_multi_packs": ["t.json"]}}, 'pack "t.json"'),
        ]:
            with self.subTest(message):
                self.make('moth.sheet "s.json"',
                          {"s.json": json.dumps(sheet, indent=1), "s.png": solid(RED)})
                self.assert_fails(message)


def unpack(path):
    """The untrimmed frames of one file, by Pillow."""
    data = json.loads(path.read_text(encoding="utf-8-sig"))
    picture = Image.open(path.with_suffix(".png")).convert("RGBA")
    entries = data.get("textures", [data])[0]["frames"]
    for entry in entries.values() if isinstance(entries, dict) else entries:
        x, y, w, h = (entry["frame"][key] for key in "xywh")
        kept = (picture.crop((x, y, x + h, y + w)).transpose(Image.ROTATE_90) if entry["rotated"]
                else picture.crop((x, y, x + w, y + h)))
        frame = Image.new("RGBA", (entry["sourceSize"]["w"], entry["sourceSize"]["h"]))
        frame.paste(kept, (entry["spriteSourceSize"]["x"], entry["spriteSourceSize"]["y"]))
        yield frame


@needs_corpus
class Corpus(Case):
    def test_every_frame_of_every_sheet(self):
        shutil.copytree(SAMPLES, self.game / "art", copy_function=shutil.copyfile)
        for path in sorted(SAMPLES.glob("*/*.json")):
            frames = list(unpack(path))
            width, step = max(frame.width for frame in frames), max(f.height for f in frames)
            expected = Image.new("RGBA", (width, step * len(frames)), "#406080")
            for i, frame in enumerate(frames):
                expected.alpha_composite(frame, (0, step * i))
            self.make(f"""
              for i, frame in ipairs(moth.sheet("art/{path.relative_to(SAMPLES)}").frames) do
                moth.spawn {{ image = frame, y = {step} * (i - 1), origin_x = 0, origin_y = 0 }}
              end""", width=width, height=expected.height, background="#406080")
            with self.subTest(path.name):
                self.assert_same_picture(self.screenshot(), expected.convert("RGB"), 1)
