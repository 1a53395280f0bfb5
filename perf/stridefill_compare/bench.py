"""Runs stridefill-bench, which lies beside this program, and shows its progress."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Optional

from . import UserError

# These override the user's options and environment, so that the output has the form read here.
FIXED_OPTIONS = ["--benchmark_out_format=json", "--benchmark_format=console",
                 "--benchmark_color=false", "--benchmark_report_aggregates_only=false"]
# How Google Benchmark ends an entry of its list.
ENTRY_END = "\n    }"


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


def _ask_json(arguments: list[str]) -> Any:
    # A driver may print a line of its own first.
    return json.loads(ask(arguments).splitlines()[-1])


def list_cases(arguments: list[str]) -> list[dict[str, Any]]:
    return list(_ask_json([*arguments, "--list"]))


def context(backend: str) -> dict[str, Any]:
    """What a run on `backend` records about the library and the device."""
    return dict(_ask_json([f"--backend={backend}", "--array=u8[1]", "--context"]))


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


def _finished_entries(text: str) -> Optional[dict[str, Any]]:
    """A document whose writer was stopped has its list open, and perhaps half an entry."""
    if not text.rstrip().endswith("\n}"):
        finished, found, _ = text.rpartition(ENTRY_END)
        if not found:
            return None
        text = finished + found + "]}"
    return dict(json.loads(text))


def measure(arguments: list[str], cases: list[dict[str, Any]], document: dict[str, Any]) -> None:
    """Puts a run into `document`, with the calls that failed or wrote wrong bytes marked. What was
    measured before a crash, in a peer or a driver too, or before Ctrl-C is kept."""
    progress = Progress(sum(case["measurements"] for case in cases))
    messages: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "run.json"
        output.touch()
        command = _command([*arguments, f"--benchmark_out={output}", *FIXED_OPTIONS])
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                   text=True, errors="replace")
        try:
            for line in process.stdout or []:
                name, is_result, _ = line.partition("/iterations:")
                if is_result and [name] != messages[-1:]:
                    progress.advance(name)
                messages.append(name.rstrip())
            process.wait()
        finally:
            process.kill()
            process.wait()
            measured = _finished_entries(output.read_text(errors="replace"))
            document.update(measured or {})
    stop = f"stridefill-bench stopped with status {process.returncode} after: {messages[-3:]}"
    if measured is None:
        raise UserError(stop)
    if process.returncode not in (0, 1):
        document["context"]["stopped"] = stop
