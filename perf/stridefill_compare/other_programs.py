"""The suites that have a program of their own: arithmetic, Fortran, and the exchange across ranks.

Each program prints lines of these two forms, and any other line is ignored:

    context;NAME;TEXT
    result;OPERATION;CASE;IMPLEMENTATION;MICROSECONDS;BYTES;LABEL[;SHARE OF THE TIME WAITING]
"""

import math
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, Optional

from . import UserError, bench
from .saved_run import OWN

# For each suite: its program, that program's folder in a build, and what the build needs for it.
PROGRAMS = {"arithmetic": ("stridefill_arithmetic_benchmark", "arithmetic", "Kokkos"),
            "fortran": ("stridefill_fortran_benchmark", "fortran", "a Fortran compiler"),
            "exchange": ("stridefill_exchange_benchmark", "mpi", "MPI")}
# From this size on, a call from Fortran is to be as fast as the array statement.
LEAST_FORTRAN_BYTES = 8 << 10
# The least speed-up over MPI's subarray types, for cubes of up to so many cells on a side.
OVER_SUBARRAYS = {16: 1.6, 32: 1.5, math.inf: 1.3}
# What ranks get unless the user has set it: one thread each, and more ranks than cores if asked.
RANK_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OMPI_MCA_rmaps_base_oversubscribe": "1",
                    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe"}


def find(suite: str) -> Path:
    name, folder, need = PROGRAMS[suite]
    for path in (bench.folder() / name, bench.folder() / folder / name):
        if path.exists():
            return path
    raise UserError(f"the suite '{suite}' needs {name}, which is not built. Its target is "
                    f"stridefill_compare_{suite}, and CMake must find {need} for it")


def _entry(fields: list[str], prefix: str, case_suffix: str) -> dict[str, Any]:
    operation, case, implementation, microseconds, size, label, *share = fields
    name = f"{prefix}/{operation}/{case}{case_suffix}/{implementation}"
    entry = {"name": name, "run_name": name, "run_type": "iteration", "iterations": 1,
             "real_time": float(microseconds), "cpu_time": float(microseconds), "time_unit": "us",
             "bytes": float(size), "spread": 0, "label": label}
    if share:
        entry["waiting_share"] = float(share[0])
    return entry


def _run(document: dict[str, Any], command: list[str], prefix: str, case_suffix: str = "",
         environment: Optional[dict[str, str]] = None) -> list[dict[str, Any]]:
    """Adds the program's results to `document`, and returns stridefill's own entries."""
    print(shlex.join(command), file=sys.stderr)
    result = subprocess.run(command, capture_output=True, text=True, errors="replace",
                            stdin=subprocess.DEVNULL, env=environment)
    entries = []
    problem = ""
    for line in result.stdout.splitlines():
        kind, *fields = (field.strip() for field in line.split(";"))
        try:
            if kind == "context":
                document["context"][fields[0]] = "; ".join(fields[1:])
            elif kind == "result":
                entries.append(_entry(fields, prefix, case_suffix))
        except (ValueError, IndexError):
            problem = f"it printed '{line}'"
    if result.returncode != 0 or not entries:
        words = " ".join((result.stderr or result.stdout).replace("--", "").split())
        problem = f"status {result.returncode}: {words:.600}"
    if problem:
        name = f"{prefix}/program/all{case_suffix}/{OWN}"
        document["benchmarks"].append({"name": name, "run_name": name, "run_type": "iteration",
                                       "error_occurred": True, "error_message": problem})
    document["benchmarks"] += entries
    return [entry for entry in entries if entry["name"].endswith(f"/{OWN}")]


def add_arithmetic(document: dict[str, Any], backend: str, arguments: list[str]) -> None:
    command = [str(find("arithmetic")), "--backend", backend, *arguments]
    is_gpu = document["context"][f"threads:{backend}"] == "GPU"
    for entry in _run(document, command, f"{backend}/arithmetic"):
        entry.update({"target:best peer": 1, "target:download of the doubles": 1.7})
        if "/transposed/" in entry["name"]:
            entry["target:limit"] = 0.75 if is_gpu else 0.6
        else:
            entry["target:limit"] = 0.9 if is_gpu else 0.8
        if is_gpu and "/five-in-a-batch" in entry["name"]:
            entry["target:best peer"] = 2


def add_fortran(document: dict[str, Any], quick: bool) -> None:
    command = [str(find("fortran")), "--records"] + ["--quick"] * quick
    for entry in _run(document, command, "host/fortran"):
        if entry["bytes"] >= LEAST_FORTRAN_BYTES:
            entry["target:Fortran"] = 1


def _exchange_targets(operation: str, case: str) -> dict[str, float]:
    if case.startswith("connect-of-"):
        return {f"case {case.removeprefix('connect-of-')}": 1 / 5}
    if not case[0].isdigit():
        return {}
    if operation != "exchange":
        return {"best peer": 1 if operation == "messages" else 1.2}
    side = int(case.partition("-")[0])
    return {"MPI subarrays": next(ratio for most, ratio in OVER_SUBARRAYS.items() if side <= most),
            "best peer": 1, f"case field-of-{case}": 0.95}


def add_exchange(document: dict[str, Any], backend: str, ranks: int, launcher: list[str],
                 arguments: list[str]) -> None:
    command = [*launcher, "-n", str(ranks), str(find("exchange")), "--backend", backend, *arguments]
    suffix = f"-on-{ranks}-ranks" + ("-gpu-aware" if "--gpu-aware" in arguments else "")
    for entry in _run(document, command, f"{backend}/exchange", suffix,
                      {**RANK_ENVIRONMENT, **os.environ}):
        targets = _exchange_targets(*entry["name"].split("/")[2:4])
        entry.update({f"target:{name}": ratio for name, ratio in targets.items()})
