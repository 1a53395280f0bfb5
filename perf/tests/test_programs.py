"""Runs the two programs as a user does, on small arrays. No test looks at a time."""

import importlib.util
import json
import unittest

from program_test import ProgramTest

EVERY_OPERATION = ("--operation=fill,masked_fill,masked_copy,set_identity,fill_halo,batch,copy,"
                   "pack,unpack,upload,download,fill_indexed,gather,scatter")


class Programs(ProgramTest):
    def test_every_implementation_writes_the_right_bytes(self):
        for array in (["f64[40,30][2:-1,3:]", "--upper"],
                      ["u8x3[33,64]"],
                      ["f64[5,6,7](2,0,1)[::-1,1::2]", "--mask-layout=transposed",
                       "--source-layout=per_row"]):
            with self.subTest(array):
                names = self.timed(EVERY_OPERATION, "--rows-per-index=3", "--array", *array)
                self.assertGreaterEqual(names.count("stridefill"), 14)
                self.assertIn("limit: memset", names)

    def test_several_arrays_with_sources_of_their_own(self):
        names = self.timed("-a", "f32[30,20] = f32[30,20]F", "-a", "u8[5,9][:,1:]=u8[10,8][::-2]",
                           "-a", "f64[7,5,3,4]F = f64[7,5,3,6][:,:,:,2:]", "-a", "u8[9]")
        self.assertIn("limit: memcpy", names)
        self.assertEqual(self.cases(), ["copy/array", "copy/array-2", "copy/array-3",
                                        "fill/array-4"])

    def test_wide_masks_and_shuffled_lists_write_the_right_bytes(self):
        for size in ("2", "4", "8"):
            self.timed("-o", "masked_fill,masked_copy,gather,scatter", "-a", "f32[50,9]F[1:]",
                       "--mask=thirty", "--mask-bytes", size, "--shuffled", "--rows-per-index=2")

    def test_ghost_cells_write_the_right_bytes(self):
        for array, rules, width in (
                ("f64[3,9,10,11]", "channels,periodic,mirror:nearest,reflect:skip", "2"),
                ("f32[12,3,13]F[::-1]", "constant:mirror/negate=1,channels,nearest/negate", "3"),
                ("u8x3[7,6]", "constant:periodic", "1"),
                ("f64[30,20]", "none,periodic", "2")):
            with self.subTest(rules):
                self.timed("-o", "boundary,pack_halo", "-a", array, "--boundary", rules,
                           "--halo-width", width)
                self.assertEqual(self.cases(), ["boundary/array", "pack_halo/array"])

    def test_a_batch_of_blocks_writes_the_right_bytes(self):
        self.assertIn("stridefill", self.timed("-b", self.first_backend(), "-s", "ghosts",
                                               "-o", "boundary_batch"))

    def test_the_one_thread_cases_run_on_one_thread_beside_an_expert(self):
        names = self.timed("-b", self.first_backend(), "-s", "one_thread")
        self.assertGreaterEqual(names.count("expert loop"), names.count("stridefill"))
        self.assertIn("masked_fill/u8-image-exclusive", self.cases())
        self.assertIn({entry["name"].split("/")[0] for entry in self.entries()},
                      ({"host"}, {"serial"}))

    def test_a_seed_gives_the_one_thread_cases_other_shapes(self):
        usual, other = (json.loads(self.call("--list", "-b", "host", "-s", "one_thread", *seed))
                        for seed in ([], ["--seed=2"]))
        self.assertEqual([case["key"] for case in usual], [case["key"] for case in other])
        self.assertFalse({case["label"] for case in usual} & {case["label"] for case in other})

    def test_random_ghost_cells_write_the_right_bytes_and_fewer_are_the_first(self):
        self.timed("-b", self.first_backend(), "-s", "random_ghosts", "--layouts=6")
        labels = [entry["label"] for entry in self.entries() if "/stridefill/" in entry["name"]]
        more = self.call("--list", "-b", self.first_backend(), "-s", "random_ghosts", "--quick")
        self.assertEqual(labels, [case["label"] for case in json.loads(more)[:6]])

    def test_sparse_rows_write_the_right_bytes(self):
        if "sparse_rows" not in self.call("--list"):
            self.skipTest("this build has no Kokkos Kernels")
        self.assertIn("Kokkos lambda", self.timed("--operation=sparse_rows"))

    @unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
    def test_pytorch_joins_and_writes_the_right_bytes(self):
        for array, count in (("f32[3,9,8]F[:,::-2,1:]", 12), ("u8x3[9,8][1:]", 11)):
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
                         [f"host/main/masked_fill/u8-{mask}"
                          for mask in ("random", "runs", "random-exclusive")])

    def test_the_random_layouts_follow_their_seed_and_are_large(self):
        def layouts(seed):
            return json.loads(self.call("--list", "-b", "host", "-s", "random", f"--seed={seed}"))

        cases = layouts(1)
        self.assertEqual(cases, layouts(1))
        self.assertNotEqual(cases, layouts(2))
        self.assertEqual(len({case["label"] for case in cases}), 300)
        self.assertEqual({len(case["operands"][0]["extents"]) for case in cases}, {*range(1, 7)})
        self.assertGreaterEqual(min(case["bytes"] for case in cases), 16 << 20)

    def test_the_random_copies_have_every_rank_and_size_and_labels_that_run_alone(self):
        cases = json.loads(self.call("--list", "-b", "host", "-s", "random_copies"))
        self.assertEqual(len({case["label"] for case in cases}), 300)
        self.assertEqual({len(case["operands"][0]["extents"]) for case in cases}, {*range(2, 7)})
        self.assertEqual({case["type"] for case in cases}, {"u8", "u16", "f32", "f64"})
        (alone,) = json.loads(self.call("--list", "-b", "host", "-a", cases[7]["label"]))
        self.assertEqual(alone["operands"], cases[7]["operands"])

    def test_the_report_is_printed_alone_and_with_a_run(self):
        report = self.call("report")
        self.assertRegex(report, r"Backend host: ")
        self.assertIn(report.splitlines()[1], self.call(*self.QUICK, "-b", "host", "-a", "u8[9]"))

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
                (["--out=folder/"], "needs a name"),
                (["--seconds", "nan"], "--seconds"),
                (["--seconds", "inf"], "--seconds"),
                (["--benchmark_out=nowhere/run.json"], "no folder nowhere"),
                (["--benchmark_out_format=csv"], "json"),
                (["--ranks=0"], "counts of ranks"),
                (["-a", "f64[4,5] = f64[5,4]"], "f64[4,5] and the source is f64[5,4]"),
                (["-a", "f64[4] = f32[4]"], "the source is f32[4]"),
                (["-a", "f64[4] = f64[4]", "-o", "fill"], "takes one array"),
                (["-a", "f64[9,9]", "--boundary=wrap"], "'wrap' is no rule"),
                (["-a", "f64[5,9]", "--boundary=periodic"], "write none or channels"),
                (["-a", "i32[9]", "--boundary=mirror/negate"], "not i32"),
                (["-a", "f32[9]", "--boundary=constant/negate"], "only a side that copies"),
                (["-a", "f32[2,9]", "--boundary=channels,mirror/negate=2"], "no channel 2"),
                (["show", "missing.json"], "missing.json")):
            with self.subTest(arguments):
                self.assertIn(message, self.call(*arguments, status=2))
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
