"""The verdicts on the targets that a run records."""

from typing import Optional

from .saved_run import Row, Run, Timing
from .table import figure, times


def verdict(achieved: float, wanted: float, noise: float) -> str:
    return "met" if achieved >= wanted * (1 - noise) else "MISSED"


def _reference(run: Run, row: Row, name: str) -> Optional[Timing]:
    if name == "limit":
        return row.limit
    if name == "best peer":
        return row.best_peer
    for key in (row.key._replace(backend=name), row.key._replace(name=name.removeprefix("case "))):
        if other := run.rows.get(key):
            return other.own
    return row.peer(name)


def judge(run: Run, row: Row) -> list[str]:
    """Each of the row's targets whose reference is in the run, with the verdict first."""
    return [f"{verdict(achieved, wanted, row.noise)} {times(achieved)} {name} "
            f"(needs {figure(wanted)})"
            for name, wanted in row.targets.items()
            if (achieved := row.speedup(_reference(run, row, name))) is not None]
