"""Edits a game while it runs under --watch."""
import io
import wave

from support import Case, wait_for

# The game defines `state`, and each new answer is printed.
PROBE = """
function moth.late_update()
  local now = table.concat({state()}, " ")
  if now ~= shown then shown = now print(now) end
end
"""


def silence(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000 * seconds))
    return file.getvalue()


class WatchCase(Case):
    def watch(self, main, files=None, *words, **config):
        self.make(main + PROBE, files, **config)
        self.running = self.start("game", "--headless", "--backend", "software", "--watch", *words)
        self.read_to = 0
        self.addCleanup(
            lambda: self.assertNotRegex(self.running.output(), "Sanitizer|runtime error:"))

    def expect(self, *lines):
        """Waits for each in turn, after those already expected. A final * stands for anything."""
        def find(line):
            self.assertIsNone(self.running.poll(), self.running.output())
            printed = self.running.output().split("\n")[:-1]
            for number, text in enumerate(printed[self.read_to:], self.read_to + 1):
                if text == line or line.endswith("*") and text.startswith(line[:-1]):
                    return number
            return None
        for line in lines:
            try:
                self.read_to = wait_for(lambda: find(line), repr(line))
            except AssertionError as failure:
                raise AssertionError(f"{failure}:\n{self.running.output()[-3000:]}") from None

    def edit(self, old, new, name="main.lua"):
        """Saves as many editors do, by renaming a new file over the old."""
        text = (self.game / name).read_text()
        self.assertIn(old, text)
        self.write({"saving": text.replace(old, new, 1)})
        (self.game / "saving").rename(self.game / name)
