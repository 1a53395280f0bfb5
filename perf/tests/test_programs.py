"""Runs the two programs as a user does, on small arrays. No test looks at a time."""

import importlib.util
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DRIVER = os.environ["STRIDEFILL_COMPARE"]
EVERY_OPERATION = "--operation=fill,masked_fill,masked_copy,set_identity,fill_halo,batch"


class Programs(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *arguments, status=0):
        result = subprocess.run([DRIVER, *arguments], cwd=self.folder, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def timed(self, *arguments):
        """The names of a run's implementations, once none has failed its check."""
        self.call("--out=run", "--no-html", "--seconds=0", "--pytorch=none", *arguments)
        entries = json.loads((self.folder / "run.json").read_text())["benchmarks"]
        self.assertEqual([entry for entry in entries if entry.get("error_occurred")], [])
        return [entry["name"].split("/")[4] for entry in entries]

    def test_every_implementation_writes_the_right_bytes(self):
        for array in (["f64[40,30][2:-1,3:]", "--upper"],
                      ["u8x3[33,64]"],
                      ["f64[5,6,7](2,0,1)[::-1,1::2]", "--mask-layout=transposed",
                       "--source-layout=per_row"]):
            with self.subTest(array):
                names = self.timed(EVERY_OPERATION, "--array", *array)
                self.assertGreaterEqual(names.count("stridefill"), 6)
                self.assertIn("limit: memset", names)

    def test_sparse_rows_write_the_right_bytes(self):
        if "sparse_rows" not in self.call("--list"):
            self.skipTest("this build has no Kokkos Kernels")
        self.assertIn("Kokkos lambda", self.timed("--operation=sparse_rows"))

    @unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
    def test_pytorch_joins_and_writes_the_right_bytes(self):
        for array, count in (("f32[3,9,8]F[:,::-2,1:]", 4), ("u8x3[9,8][1:]", 3)):
            names = self.timed("--backend=host", "--pytorch=host", EVERY_OPERATION, "-a", array)
            self.assertEqual(names.count("PyTorch"), count)

    def test_a_run_can_be_shown_drawn_and_compared(self):
        table = self.call("-b", "host", "-a", "f32[99]", "--mask=runs", "--out=a", "--pytorch=none")
        self.assertRegex(table, r"masked_fill/array +host +[\d.]+ .s")
        self.assertIn("f32[99], runs mask", (self.folder / "a.html").read_text())
        self.assertIn("| masked_fill/array | host |",
                      self.call("show", "a.json", "--markdown", "--plot=a.png"))
        self.assertTrue((self.folder / "a.png").read_bytes().startswith(b"\x89PNG"))
        self.assertIn("1 within the noise", self.call("diff", "a.json", "a.json"))

    def test_the_sweep_prints_a_policy(self):
        self.assertRegex(self.call("tune", "-b", "host", "-a", "u8[999]", "--seconds=0"),
                         r"winner: +stridefill::Policy")

    def test_filters_pick_cases(self):
        cases = json.loads(self.call("--list", "-b", "host", "-o", "masked_fill", "-c", "/u8-"))
        self.assertEqual([case["key"] for case in cases],
                         [f"host/main/masked_fill/u8-{mask}" for mask in ("random", "runs")])

    def test_the_random_layouts_follow_their_seed_and_are_large(self):
        def layouts(seed):
            return json.loads(self.call("--list", "-b", "host", "-s", "random", f"--seed={seed}"))

        cases = layouts(1)
        self.assertEqual(cases, layouts(1))
        self.assertNotEqual(cases, layouts(2))
        self.assertEqual(len({case["label"] for case in cases}), 300)
        self.assertEqual({len(case["operands"][0]["extents"]) for case in cases}, {*range(1, 7)})
        self.assertGreaterEqual(min(case["bytes"] for case in cases), 16 << 20)

    def test_bad_input_is_refused_and_nothing_is_saved(self):
        for arguments, message in (
                (["-a", "f64[8,8][2:9]"], "f64[8,8][2:9]\n" + " " * 13 + "^"),
                (["-a", "f64[1000000,1000000,1000]"], "does not fit in memory"),
                (["-a", "f64[8]", "-o", "set_identity"], "needs a rank of 2"),
                (["--mask=runs"], "--array"),
                (["-b", "abacus"], "abacus"),
                (["-c", "("], "not a regular expression"),
                (["-c", "no such case"], "no case passes"),
                (["--policy=width=3"], "bad policy change 'width=3'"),
                (["--policy=store_bytes=3"], "store_bytes"),
                (["--out=nowhere/run"], "no folder nowhere"),
                (["show", "missing.json"], "missing.json")):
            with self.subTest(arguments):
                self.assertIn(message, self.call(*arguments, status=2))
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
