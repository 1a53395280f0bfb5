"""Checks the files that a command is to write, before it measures or writes anything."""

import os
from pathlib import Path
from typing import Iterable

from . import UserError

PLOT_SUFFIXES = (".svg", ".png", ".pdf")


def run_files(name: str) -> tuple[Path, Path]:
    """The saved run and the report for `--out name`. The name may end as either of them does."""
    if not name or name.endswith("/"):
        raise UserError(f"--out needs a name for the files, as in --out {name}run")
    stem, suffix = os.path.splitext(name)
    if suffix.lower() == ".json":
        return Path(name), Path(f"{stem}.html")
    if suffix.lower() == ".html":
        return Path(f"{stem}.json"), Path(name)
    return Path(f"{name}.json"), Path(f"{name}.html")


def is_same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()


def check_writable(flag: str, path: Path, in_use: Iterable[Path] = ()) -> None:
    """`in_use` are the other files that the command reads or writes."""
    if not path.parent.is_dir():
        raise UserError(f"{flag}: there is no folder {path.parent}")
    if path.is_dir():
        raise UserError(f"{flag}: {path} is a folder; name a file")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UserError(f"{flag}: {path} cannot be written")
    for other in in_use:
        if is_same(path, other):
            raise UserError(f"{flag} {path} would overwrite {other}; name another file")


def check_report(path: Path, in_use: Iterable[Path]) -> None:
    check_writable("--html", path, in_use)
    if path.suffix.lower() == ".json" and path.exists():
        raise UserError(f"--html {path} would overwrite a saved run; name a .html file")


def check_plot(path: Path, in_use: Iterable[Path]) -> None:
    if path.suffix.lower() not in PLOT_SUFFIXES:
        raise UserError("--plot takes a .svg, .png or .pdf file")
    check_writable("--plot", path, in_use)
