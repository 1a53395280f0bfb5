"""The command `run`: checks its options, times the suites, and saves what was measured."""

import argparse
import importlib.util
import json
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from . import UserError, bench, other_programs, output_files, saved_run
from .saved_run import Run

DEFAULT_SUITES = ["main", "hard", "sizes"]
# As in stridefill-bench: how much longer the second timing of an apparent loss is.
SECOND_TIMING_FACTOR = 5
# Google Benchmark's options that have nothing to act on here, and what to use in their place.
IDLE_OPTIONS = {"--benchmark_min_time": "use --seconds",
                "--benchmark_min_warmup_time": "the checked call is the warm-up",
                "--benchmark_format": "the saved run is JSON, and --markdown prints Markdown",
                "--benchmark_report_aggregates_only": "the table shows the repetitions' median"}


def _peek(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """The options of stridefill-bench that matter to this program too, and the others."""
    parser = argparse.ArgumentParser(prog="stridefill-compare", add_help=False, allow_abbrev=False)
    parser.add_argument("-b", "--backend", action="extend", nargs="+", default=[])
    parser.add_argument("-a", "--array", action="append", default=[])
    parser.add_argument("--seconds", default="0.2")
    parser.add_argument("--benchmark_out", type=Path)
    parser.add_argument("--benchmark_out_format", choices=["json"])
    for flag in ("--quick", "--no-peers", "--no-retiming"):
        parser.add_argument(flag, action="store_true")
    return parser.parse_known_args(arguments)


def split_names(lists: list[str]) -> list[str]:
    """The distinct names in lists that are separated by commas."""
    return list(dict.fromkeys(name.strip() for names in lists for name in names.split(",")))


def _with_suites(arguments: list[str], suites: list[str]) -> list[str]:
    return [*arguments, "--suite=" + ",".join(suites)] if suites else arguments


class Measuring:
    """One run. Making it checks all the input, so that nothing is refused after a long wait."""

    def __init__(self, options: argparse.Namespace, arguments: list[str]) -> None:
        self.options = options
        self.shared, self.bench_only = _peek(arguments)
        suites = split_names(options.suite) or ([] if self.shared.array else DEFAULT_SUITES)
        self.other_suites = [suite for suite in suites if suite in other_programs.PROGRAMS]
        suites = [suite for suite in suites if suite not in self.other_suites]
        self.arguments = _with_suites(arguments, suites)
        self.document: dict[str, Any] = {"context": {}, "benchmarks": []}
        self.was_interrupted = False
        self.saved, self.report = output_files.run_files(options.out)
        self._check_files()
        has_cases = bool(suites or self.shared.array)
        # Without cases, a small array still gets the options checked and the backends named.
        cases = bench.list_cases(self.arguments + ([] if has_cases else ["--array=u8[9,9]"]))
        self.cases = cases if has_cases else []
        self.backends = list(dict.fromkeys(case["key"].split("/")[0] for case in cases))
        self.pytorch_backends = self._pytorch_backends()

    def _check_files(self) -> None:
        output_files.check_writable("--out", self.saved)
        if not self.options.no_html:
            output_files.check_writable("--out", self.report, [self.saved])
        if self.shared.benchmark_out:
            output_files.check_writable("--benchmark_out", self.shared.benchmark_out, [self.report])
        for suite in self.other_suites:
            other_programs.find(suite)
        if "exchange" in self.other_suites and not shutil.which([*self.options.mpirun, ""][0]):
            raise UserError(f"there is no program '{shlex.join(self.options.mpirun)}' to start the "
                            "ranks; name yours with --mpirun")

    def _pytorch_backends(self) -> list[str]:
        chosen = self.options.pytorch
        if chosen == "none" or self.shared.no_peers:
            return []
        if importlib.util.find_spec("torch") is None:
            if chosen:
                raise UserError(f"--pytorch: {sys.executable} has no PyTorch")
            return []
        return split_names([chosen]) if chosen else self.backends

    def _notes(self) -> list[str]:
        """The options that were given and can have no effect."""
        flags = {argument.partition("=")[0] for argument in self.arguments}
        notes = [f"{flag} has no effect: {advice}"
                 for flag, advice in IDLE_OPTIONS.items() if flag in flags]
        notes += [f"--pytorch {backend} has no effect: no case runs on such a backend"
                  for backend in self.pytorch_backends if backend not in self.backends]
        if "exchange" not in self.other_suites:
            given = {"--ranks": self.options.ranks, "--gpu-aware": self.options.gpu_aware,
                     "--mpirun": self.options.mpirun != ["mpirun"]}
            notes += [f"{flag} has no effect without the suite 'exchange'"
                      for flag, value in given.items() if value]
        if not self.cases:
            notes += [f"{word.partition('=')[0]} has no effect on a suite with its own program"
                      for word in self.bench_only if word.startswith("-")]
        return notes

    def _add_pytorch(self) -> None:
        cases = [case for case in self.cases if case["key"].split("/")[0] in self.pytorch_backends]
        if not cases:
            return
        from . import pytorch_peer
        pytorch_peer.add_to(self.document, cases)
        lost = {"/".join(key) for key, row in saved_run.parse(self.document).rows.items()
                if row.is_loss and row.best_peer and row.best_peer.name == "PyTorch"}
        if lost and not self.shared.no_retiming:
            self._time_again([case for case in cases if case["key"] in lost])

    def _time_again(self, cases: list[dict[str, Any]]) -> None:
        """PyTorch is timed after the others, so a loss to it may be a noisy moment of theirs."""
        seconds = min(60, SECOND_TIMING_FACTOR * max(case["seconds"] for case in cases))
        keys = "|".join(case["key"] for case in cases)
        again: dict[str, Any] = {"context": {}, "benchmarks": []}
        bench.measure([*self.arguments, f"--seconds={seconds}", "--no-retiming",
                       f"--benchmark_filter=^({keys})/"], cases, again)
        newer = {entry["name"]: {**entry, "timed_again": 1} for entry in again["benchmarks"]}
        self.document["benchmarks"] = [newer.get(entry["name"], entry)
                                       for entry in self.document["benchmarks"]]

    def _add_context_of(self, backend: str) -> None:
        if f"threads:{backend}" not in self.document["context"]:
            self.document["context"] = {**bench.context(backend), **self.document["context"]}

    def _add_arithmetic(self) -> None:
        arguments = ["--seconds", self.shared.seconds] + ["--quick"] * self.shared.quick
        for backend in self.backends:
            if self.shared.backend or backend not in ("host", "opencl"):
                self._add_context_of(backend)
                other_programs.add_arithmetic(self.document, backend, arguments)

    def _add_exchange(self) -> None:
        arguments = ["--seconds", self.shared.seconds] + ["--quick"] * self.shared.quick
        arguments += ["--gpu-aware"] * self.options.gpu_aware
        for backend in self.backends if self.shared.backend else self.backends[:1]:
            self._add_context_of(backend)
            is_gpu = self.document["context"][f"threads:{backend}"] == "GPU"
            cores = len(os.sched_getaffinity(0))
            usual = [2, 4] if is_gpu else sorted({max(2, cores // 2), max(2, cores)})
            for ranks in self.options.ranks or usual:
                other_programs.add_exchange(self.document, backend, ranks, self.options.mpirun,
                                            arguments)

    def _save(self) -> None:
        context = self.document["context"]
        context["command"] = shlex.join(["stridefill-compare", *sys.argv[1:]])
        context.update({f"left_out:option {i}": note for i, note in enumerate(self._notes())})
        for path in filter(None, (self.saved, self.shared.benchmark_out)):
            path.write_text(json.dumps(self.document, indent=1))

    def _measure(self) -> None:
        if self.cases:
            bench.measure(self.arguments, self.cases, self.document)
            self._save()  # PyTorch's drivers may take the whole process down.
            self._add_pytorch()
        if "arithmetic" in self.other_suites:
            self._add_arithmetic()
        if "fortran" in self.other_suites:
            self._add_context_of("host")
            other_programs.add_fortran(self.document, self.shared.quick)
        if "exchange" in self.other_suites:
            self._add_exchange()

    def run(self) -> Run:
        """Ctrl-C ends the run early, and what was measured until then is saved and returned."""
        try:
            self._measure()
        except KeyboardInterrupt:
            if not self.document["benchmarks"]:
                raise
            self.was_interrupted = True
            self.document["context"]["stopped"] = "stridefill-compare was interrupted"
        self._save()
        run = saved_run.parse(self.document)
        if not self.options.no_html:
            from . import report
            report.write(run, self.report, self.options.targets)
        print(f"saved {self.saved}" + ("" if self.options.no_html else f" and {self.report}"),
              file=sys.stderr)
        return run
