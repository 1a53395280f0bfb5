"""The short report for a manual: for each backend a plot, plain tables, and the sweeps."""

from dataclasses import replace

from . import headline, sweeps
from .saved_run import SHARES, Run
from .table import Section, duration, percent, times

TITLES = {"main": "Fills, masks and batches", "copies": "Copies", "ghosts": "Ghost cells",
          "real": "Shapes from simulation codes", "hard": "Hard layouts",
          "one_thread": "One thread", "arithmetic": "Arithmetic",
          "exchange": "Ghost cells across ranks", "fortran": "Fortran", "own": "Your arrays"}
SUITES = tuple(TITLES)


def _table(run: Run, backend: str, suite: str, with_arrays: bool) -> Section:
    header = ["case", "time", "of the limit", *SHARES.values(), "best peer", "ratio"]
    rows = [[row.key.case, duration(row.own.seconds), percent(row.speedup(row.limit)),
             *(percent(row.shares.get(heading)) for heading in SHARES.values()),
             row.best_peer.name if row.best_peer else "",
             times(row.speedup(row.best_peer))] + [row.own.label] * with_arrays
            for row in run.select(backend, suite)]
    header += ["array"] * with_arrays
    filled = [i for i in range(len(header)) if any(row[i] for row in rows)]
    return Section(f"{TITLES[suite]} on {backend}", [header[i] for i in filled],
                   [[row[i] for i in filled] for row in rows],
                   headline.rewriting_note(run.select(backend, suite)))


def summarise(run: Run, images: dict[str, str], with_arrays: bool) -> list[Section]:
    """`images` names the plot of each backend that has one."""
    context = run.context
    sections = [replace(headline.against_the_best_peer(run), level=2)]
    for backend in run.backends:
        lines = [str(context.get(f"device:{backend}", "")),
                 "; ".join(run.software.get(backend, []))]
        sections.append(Section(backend, lines=list(filter(None, lines)),
                                image=images.get(backend), level=2))
        sections += [_table(run, backend, suite, with_arrays) for suite in SUITES]
        sections.append(sweeps.overview(run, backend))
    sections.append(Section("Failed", lines=run.failures, level=2))
    return [section for section in sections if section.rows or section.lines or section.image]
