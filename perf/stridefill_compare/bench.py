"""Runs stridefill-bench, which lies beside this program, and shows its progress."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from . import UserError


def folder() -> Path:
    return Path(sys.argv[0]).resolve().parent


def _command(arguments: list[str]) -> list[str]:
    return [str(folder() / "stridefill-bench"), *arguments]


def ask(arguments: list[str]) -> str:
    """The output of a call that times nothing."""
    result = subprocess.run(_command(arguments), capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        raise UserError(result.stderr.rstrip() or f"stridefill-bench gave {result.returncode}")
    return result.stdout


def list_cases(arguments: list[str]) -> list[dict[str, Any]]:
    # A driver may print a line of its own first.
    cases: list[dict[str, Any]] = json.loads(ask([*arguments, "--list"]).splitlines()[-1])
    return cases


class Progress:
    """One line that is rewritten on a terminal; elsewhere, a line every few seconds."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.done = 0
        self.shown_at = -float("inf")

    def advance(self, name: str) -> None:
        self.done += 1
        line = f"[{self.done}/{self.total}] {name}"
        if sys.stderr.isatty():
            print(f"\r{line:.79}\x1b[K", end="\n" * (self.done == self.total), file=sys.stderr)
        elif time.monotonic() - self.shown_at > 5:
            self.shown_at = time.monotonic()
            print(line, file=sys.stderr)


def measure(arguments: list[str], cases: list[dict[str, Any]]) -> dict[str, Any]:
    """The JSON document of a run. Calls that failed or wrote wrong bytes are marked in it."""
    progress = Progress(sum(case["measurements"] for case in cases))
    messages = []
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "run.json"
        command = _command([*arguments, f"--benchmark_out={output}", "--benchmark_color=false"])
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, errors="replace") as process:
            for line in process.stdout or []:
                name, is_result, _ = line.partition("/iterations:")
                if is_result:
                    progress.advance(name)
                messages.append(name.rstrip())
        text = output.read_text(errors="replace").rstrip() if output.exists() else ""
    stop = f"stridefill-bench stopped with status {process.returncode} after: {messages[-3:]}"
    if not text.endswith("}"):
        raise UserError(stop)
    # A crash, in a peer or a driver too, leaves the list open but keeps what was measured.
    document: dict[str, Any] = json.loads(text if text.endswith("\n}") else text + "]}")
    if process.returncode not in (0, 1):
        document["context"]["stopped"] = stop
    return document
