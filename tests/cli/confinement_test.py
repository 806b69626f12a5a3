"""A game reaches its own folder, and nothing else."""
from support import Case


class Confinement(Case):
    def setUp(self):
        super().setUp()
        self.outside = self.folder / "outside.lua"
        self.outside.write_text("print('reached')")

    def test_no_path_leads_out(self):
        for path in "../outside.lua", "a/../../outside.lua", "..\\outside.lua", self.outside:
            for call in "moth.read", "moth.image", "dofile":
                with self.subTest(path=path, call=call):
                    self.make(f"{call}([[{path}]])")
                    self.assert_fails("the game's folder")

    def test_require_stays_inside(self):
        self.make("package.path = '../?.lua'\nrequire 'outside'")
        self.assert_fails("main.lua:2", "the game has no")

    def test_links_are_not_followed(self):
        self.make("function moth.load(args) moth.read(args[1]) end")
        (self.game / "link.lua").symlink_to(self.outside)
        (self.game / "up").symlink_to(self.folder)
        for path in "link.lua", "up/outside.lua":
            self.assert_fails("symbolic link", words=["--", path])

    def test_linked_settings_are_refused_rather_than_ignored(self):
        self.write({"main.lua": ""})
        (self.game / "game.json").symlink_to(self.outside)
        self.assert_fails("game.json", "symbolic link")

    def test_the_system_is_out_of_reach(self):
        names = ("io.open io.popen os.execute os.remove os.getenv os.exit package.loadlib jit "
                 "string.dump debug.getinfo getfenv newproxy package.loaded.ffi").split()
        self.make("".join(f"print({name})\n" for name in names))
        self.assertEqual(self.headless().stdout.split(), ["nil"] * len(names))

    def test_bytecode_is_refused(self):
        self.make(b"\x1bLJ\x02")
        self.assert_fails("main.lua:1", "bytecode")
