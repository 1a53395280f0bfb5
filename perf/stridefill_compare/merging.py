"""Several saved runs as one."""

from dataclasses import replace
from itertools import count

from .saved_run import Run

BY_BACKEND = ("device", "threads", "policy")


def _machine(run: Run, backend: str) -> list[object]:
    return [run.context.get(f"{field}:{backend}") for field in BY_BACKEND]


def _name_for(merged: Run, run: Run, backend: str) -> str:
    """The backend's own name, or `backend-2` and so on if that stands for another device."""
    names = (backend if number == 1 else f"{backend}-{number}" for number in count(1))
    return next(name for name in names
                if name not in merged.backends or _machine(merged, name) == _machine(run, backend))


def merge(runs: list[Run]) -> Run:
    """A later run's case replaces the same case of an earlier one. Cases that share a name but not
    their arrays, as those of a sweep with two seeds do, are all kept."""
    merged = Run({})
    for number, run in enumerate(runs):
        names = {backend: _name_for(merged, run, backend) for backend in run.backends}
        for name, value in run.context.items():
            field, _, backend = name.partition(":")
            if field in BY_BACKEND and backend not in names:
                continue
            if field in BY_BACKEND:
                merged.context[f"{field}:{names[backend]}"] = value
            elif field == "left_out":
                merged.context[f"{name}:{number}"] = value
            elif str(value) not in str(merged.context.setdefault(name, value)):
                separator = "\n" if name == "report" else " | "
                merged.context[name] = f"{merged.context[name]}{separator}{value}"
        for key, row in run.rows.items():
            key = key._replace(backend=names[key.backend])
            if key in merged.rows and merged.rows[key].own.label != row.own.label:
                key = key._replace(name=f"{key.name}-of-run-{number + 1}")
            merged.rows[key] = replace(row, key=key)
        for backend, name in names.items():
            versions = merged.software.get(name, []) + run.software[backend]
            merged.software[name] = list(dict.fromkeys(versions))
        merged.failures += run.failures
    return merged
