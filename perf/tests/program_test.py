"""The base of the tests that run stridefill-compare in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DRIVER = os.environ["STRIDEFILL_COMPARE"]


class ProgramTest(unittest.TestCase):
    QUICK = ("--out=run", "--no-html", "--seconds=0", "--no-retiming", "--pytorch=none")

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *arguments, status=0):
        result = subprocess.run([DRIVER, *arguments], cwd=self.folder, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def entries(self, name="run.json"):
        return json.loads((self.folder / name).read_text())["benchmarks"]

    def timed(self, *arguments):
        """The names of a run's implementations, once none has failed its check."""
        self.call(*self.QUICK, *arguments)
        self.assertEqual([entry for entry in self.entries() if entry.get("error_occurred")], [])
        return [entry["name"].split("/")[4] for entry in self.entries()]

    def cases(self):
        """Each `operation/case` of the last run, once."""
        return list(dict.fromkeys("/".join(entry["name"].split("/")[2:4])
                                  for entry in self.entries()))

    def first_backend(self):
        return json.loads(self.call("--list", "-a", "u8[1]"))[0]["key"].split("/")[0]

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())
