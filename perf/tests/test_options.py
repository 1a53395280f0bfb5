"""No option of stridefill-compare loses a user's files or measurements, or is silently ignored."""

import json
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from program_test import DRIVER, ProgramTest

SAMPLE = Path(__file__).with_name("run_format_1.json")
TINY = ("-b", "host", "-a", "f64[9,9]")


class Files(ProgramTest):
    def test_show_never_overwrites_a_saved_run(self):
        for name in ("x.json", "y.json", "saved.svg"):
            shutil.copy(SAMPLE, self.folder / name)
        (self.folder / "link.html").symlink_to("x.json")
        before = self.files()
        for arguments in (["x.json", "--html", "x.json"], ["x.json", "--html", "./x.json"],
                          ["x.json", "--html", "link.html"], ["x.json", "--html", "y.json"],
                          ["x.json", "saved.svg", "--plot", "saved.svg"],
                          ["x.json", "--html", "a.svg", "--plot", "a.svg"]):
            with self.subTest(arguments):
                self.assertIn("would overwrite", self.call("show", *arguments, status=2))
        self.assertIn(".png", self.call("show", "x.json", "--html=a.html", "--plot=a", status=2))
        self.assertEqual(self.files(), before)
        for name in before:
            self.assertEqual((self.folder / name).read_bytes(), SAMPLE.read_bytes())

    def test_out_may_end_as_one_of_its_files_does(self):
        for name in ("a.json", "b.html", "c.2"):
            self.call(*self.QUICK, *TINY, "--out", name)
        self.assertEqual(self.files(), ["a.json", "b.json", "c.2.json"])

    def test_benchmark_out_gets_the_run_too(self):
        self.call(*self.QUICK, *TINY, "--benchmark_out=copy.json")
        self.assertEqual(self.entries("copy.json"), self.entries())

    def test_several_runs_give_a_plot_and_a_table_for_each_backend(self):
        self.call(*self.QUICK, *TINY)
        text = self.call("show", SAMPLE, "run.json", "--brief", "--markdown", "-b", "cuda,host",
                         "--plot", "{backend}.png")
        self.assertEqual(self.files(), ["cuda.png", "host.png", "run.json"])
        for part in ("## cuda", "(cuda.png)", "| fill/f64 |", "## host", "| fill/array |"):
            self.assertIn(part, text)
        self.assertIn("only host", self.call("show", "run.json", "-b", "cuda", status=2))

    def test_an_interrupted_run_keeps_what_it_measured(self):
        for stop in (signal.SIGINT, signal.SIGTERM):
            # A background job inherits an ignored SIGINT, where a user's terminal does not.
            with subprocess.Popen(
                    [DRIVER, "--out=run", "--no-html", "--no-peers", "--seconds=0.1", "-b", "host",
                     *["--array=u8[9]"] * 200], cwd=self.folder, text=True, stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                # A result is announced just before it is stored, so the first line is too early.
                progress = (line for line in process.stderr if line[0] == "[")
                self.assertIn("[1/", next(progress))
                next(progress)
                process.send_signal(stop)
                self.assertRegex(process.communicate()[0], r"(?s)fill/array .*was interrupted")
            self.assertEqual(process.returncode, 130)
            self.assertIn("fill/array", self.call("show", "run.json", status=1))
            (self.folder / "run.json").unlink()


class Options(ProgramTest):
    def operations(self, *arguments):
        cases = json.loads(self.call("--list", *TINY, *arguments))
        return [case["key"].split("/")[2] for case in cases]

    def test_a_name_that_is_repeated_counts_once(self):
        names = self.timed(*TINY, "-b", "host,host", "-o", "fill,fill",
                           *["--candidate=store_bytes=16"] * 2)
        self.assertEqual(len(names), len(set(names)))
        self.assertEqual(self.call("--list", "-b", "host", "-s", "sizes,sizes", "-s", "sizes"),
                         self.call("--list", "-b", "host", "-s", "sizes"))

    def test_repetitions_are_measured_and_give_one_row(self):
        text = self.call(*self.QUICK, *TINY, "--benchmark_repetitions=2")
        self.assertEqual(text.split("== Losses")[0].count("fill/array  "), 1)
        own = [entry for entry in self.entries()
               if "/stridefill/" in entry["name"] and entry["run_type"] == "iteration"]
        self.assertEqual(len(own), 2)

    def test_an_option_chooses_the_operation_that_it_is_about(self):
        for arguments, operations in (
                ([], ["fill"]), (["--upper"], ["set_identity"]),
                (["--halo-width=1"], ["fill_halo"]), (["--source-layout=transposed"], ["copy"]),
                (["--source-layout=transposed", "--mask=runs"], ["masked_copy"]),
                (["--exclusive"], ["masked_fill"]),
                (["--mask-bytes=4"], ["masked_fill"]), (["--shuffled"], ["fill_indexed"]),
                (["--boundary=mirror", "--halo-width=1"], ["boundary"]),
                (["--upper", "--halo-width=1"], ["set_identity", "fill_halo"])):
            with self.subTest(arguments):
                self.assertEqual(self.operations(*arguments), operations)

    def test_an_option_without_effect_is_named(self):
        idle = ["--upper", "--mask=runs", "--seed=3", "--case=x", "--suite=hard", "--ranks=2",
                "--layouts=5", "--benchmark_min_time=1"]
        text = self.call(*self.QUICK, *TINY, "-o", "fill", *idle)
        for option in idle:
            self.assertIn(option.partition("=")[0] + " has no effect", text)
        self.assertNotIn("no effect", self.call(*self.QUICK, *TINY, "--upper"))

    def test_a_filter_leaves_out_what_it_names(self):
        self.assertEqual(self.timed(*TINY, "--benchmark_filter=/stridefill/"), ["stridefill"])


if __name__ == "__main__":
    unittest.main()
