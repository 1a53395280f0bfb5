"""How long a file of calls takes to compile, beside the same work in plain Kokkos."""

import os
import subprocess
import time
from pathlib import Path

from . import UserError
from .table import Section, duration, times

CEILING = 1.3
REPETITIONS = 3


def _seconds(build: Path, name: str) -> float:
    """The best of a few builds, so that making the library first does not count."""
    samples = []
    for _ in range(REPETITIONS):
        for stale in (build / "perf").rglob(f"{name}.cpp.o"):
            stale.unlink()
        start = time.perf_counter()
        result = subprocess.run(["cmake", "--build", str(build), "--target", f"stridefill_{name}"],
                                env={**os.environ, "CCACHE_DISABLE": "1"}, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        samples.append(time.perf_counter() - start)
        if result.returncode != 0:
            raise UserError(f"{result.stdout}compile-time runs in a build folder with Kokkos")
    return min(samples)


def measure(build: Path) -> list[Section]:
    own, kokkos = _seconds(build, "library_calls"), _seconds(build, "kokkos_calls")
    verdict = "met" if own <= CEILING * kokkos else "MISSED"
    return [Section("Compile time: every operation on ten View types",
                    ["stridefill", "deep_copy and lambdas", "ratio", "target"],
                    [[duration(own), duration(kokkos), times(own / kokkos),
                      f"{verdict} (at most {CEILING})"]])]
