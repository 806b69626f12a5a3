"""However a game is ended from outside, moth.quitting gets to save."""
import signal
import subprocess

from desktop import DesktopCase
from support import BACKENDS, MOTH, PATIENCE_SECONDS, Case

GAME = """
function moth.update() %s end
function moth.quitting()
  print "bye"
  moth.window.title = moth.window.clipboard .. "bye"
  moth.save.write("progress", 1)
end
"""
ONCE = "Said = Said or print 'playing' or true"
HEADLESS = ("game", "--headless", "--backend", "software")
SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGUSR1)


def heed_signals():
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)


class Saving:
    def make_game(self, update=ONCE):
        self.make(GAME % update, id="a")

    def assert_saved(self):
        (self.folder / "data/moth/a/progress.save").unlink()


class Headless(Saving, Case):
    def piped(self):
        running = subprocess.Popen([MOTH, *HEADLESS], cwd=self.folder, env=self.environment,
                                   stdout=subprocess.PIPE)
        self.addCleanup(running.stdout.close)
        self.addCleanup(running.kill)
        running.stdout.read(1)
        return running

    def test_signals(self):
        self.make_game()
        for number in SIGNALS:
            running = self.start(*HEADLESS, preexec_fn=heed_signals)
            running.wait_for_line("playing")
            running.send_signal(number)
            self.assertEqual(running.finish(-number), "playing\nbye\n")
            self.assert_saved()

    def test_nohup_keeps_it_going(self):
        self.make_game()
        running = self.start(*HEADLESS,
                             preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        running.wait_for_line("playing")
        running.send_signal(signal.SIGHUP)
        running.terminate()
        running.finish(-signal.SIGTERM)

    def test_a_reader_that_has_gone(self):
        self.make_game("print 'a line'")
        running = self.piped()
        running.stdout.close()
        self.assertEqual(running.wait(PATIENCE_SECONDS), -signal.SIGPIPE)
        self.assert_saved()

    def test_a_reader_that_has_stopped_reading(self):
        self.make_game("print(('x'):rep(1e6))")
        running = self.piped()
        running.terminate()
        self.assertEqual(running.wait(PATIENCE_SECONDS), -signal.SIGTERM)
        self.assert_saved()

    def test_after_an_error_only_a_sound_game_saves(self):
        for edit, saves in ("end end", True), (GAME % "error 'half a tick'", False):
            self.make_game()
            running = self.start(*HEADLESS, "--watch")
            running.wait_for_line("playing")
            self.write({"main.lua": edit})
            running.wait_for_line("moth: waiting for a change")
            running.terminate()
            self.assertEqual("bye" in running.finish(-signal.SIGTERM), saves)

    def test_a_trusted_games_exit(self):
        self.make_game("os.exit(3, true)")
        self.headless("--trust", status=3)
        self.assert_saved()


class InAWindow(Saving, DesktopCase):
    def test_a_terminal_that_closes(self):
        self.make_game()
        running = self.start("game", "--backend", "software", preexec_fn=heed_signals)
        running.wait_for_line("playing")
        running.send_signal(signal.SIGHUP)
        running.finish()
        self.assert_saved()

    def test_a_lost_display(self):
        self.make_game()
        for backend in BACKENDS:
            server = self.launch(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"],
                                 stdout=subprocess.PIPE)
            self.environment["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
            running = self.start("game", "--backend", backend)
            running.wait_for_line("playing")
            server.terminate()
            self.assertIn("bye", running.finish(1))
            self.assert_saved()
