"""Runs one file of unittest cases and prints TAP: tap.py NAME_test.py [TEXT]

MOTH names the executable. With TEXT, only the tests whose name holds it are run."""
import sys
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    def line(self, verdict, test, directive=""):
        self.lines += 1
        print(f"{verdict} {self.lines} {test.id()}{directive}", flush=True)

    def startTestRun(self):
        self.lines = self.told = 0

    def stopTestRun(self):
        print(f"1..{self.lines}")

    def addError(self, test, error):
        super().addError(test, error)
        if not isinstance(test, unittest.TestCase):  # the set-up of a class, which has no stopTest
            self.stopTest(test)

    def stopTest(self, test):
        problems = self.errors + self.failures
        reasons = [reason for skipped, reason in self.skipped if skipped is test]
        self.line("not ok" if len(problems) > self.told else "ok", test,
                  f" # SKIP {reasons[0]}" if reasons else "")
        self.told = len(problems)


def main(path, text=""):
    loader, result = unittest.TestLoader(), TapResult()
    loader.testNamePatterns = [f"*{text}*"]
    result.startTestRun()
    loader.loadTestsFromName(Path(path).stem).run(result)
    result.stopTestRun()
    for test, trace in result.errors + result.failures:
        print(f"{test.id()}\n{trace}", file=sys.stderr)
    return 0 if result.wasSuccessful() and result.lines else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
