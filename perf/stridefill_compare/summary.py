"""What a run says: its tables, geometric means and losses, and on request its targets."""

from statistics import geometric_mean
from typing import Callable, Optional

from . import headline, sweeps
from .saved_run import SHARES, Row, Run
from .table import Section, duration, figure, percent, times
from .targets import judge, verdict

# The suites whose cases are listed one by one, and drawn.
LISTED = ("main", "hard", "copies", "ghosts", "real", "one_thread", "own")
HEADER = ["case", "backend", "time", "GB/s", "of limit", "vs peer", "best peer"]
# How many of a sweep's worst layouts are shown.
WORST_SHOWN = 10
# The most time for ten times the elements.
GROWTH_CEILING = 11.0


def _cells(row: Row) -> list[str]:
    return [row.key.case, row.key.backend, duration(row.own.seconds),
            figure(row.gigabytes_per_second(row.own)), percent(row.speedup(row.limit)),
            times(row.speedup(row.best_peer)), row.best_peer.name if row.best_peer else ""]


def _context(run: Run) -> Section:
    context = run.context
    section = Section("Context")
    for name in ("date", "command", "stridefill", "compiler", "simd", "opencv", "pytorch",
                 "fortran", "mpi"):
        if name in context:
            section.lines.append(f"{name}: {context[name]}")
    for backend in run.backends:
        section.lines.append(f"{backend}: {context.get(f'device:{backend}', '')}")
    return section


def _cases(run: Run, title: str, rows: list[Row], all_peers: bool, targets: bool) -> Section:
    shares = [heading for heading in SHARES.values() if any(heading in row.shares for row in rows)]
    section = Section(title, HEADER + shares + ["target"] * targets
                      + ["array", "peers"] * all_peers)
    for row in rows:
        peers = ", ".join(f"{other.name} {duration(other.seconds)}"
                          for other in row.peers + row.limits + row.candidates)
        section.rows.append(_cells(row) + [percent(row.shares.get(heading)) for heading in shares]
                            + ["; ".join(judge(run, row))] * targets
                            + [row.own.label, peers] * all_peers)
    section.lines = headline.rewriting_note(rows)
    return section


def _worst(title: str, rows: list[Row], score: Callable[[Row], Optional[float]]) -> Section:
    worst = sorted(filter(score, rows), key=lambda row: score(row) or 0)[:WORST_SHOWN]
    return Section(title, HEADER + ["array"], [_cells(row) + [row.own.label] for row in worst])


def _of_backend(run: Run, backend: str, all_peers: bool, targets: bool) -> list[Section]:
    tables = {"Cases": (*LISTED, "sizes"), "Arithmetic": ("arithmetic",), "Fortran": ("fortran",),
              "Across ranks": ("exchange",)}
    copies = run.select(backend, "random_copies")
    return [*(_cases(run, f"{title} on {backend}", run.select(backend, *suites), all_peers, targets)
              for title, suites in tables.items()),
            _worst(f"Worst random layouts on {backend}", run.select(backend, "random"),
                   lambda row: row.speedup(row.best_peer)),
            _worst(f"Worst random copies on {backend}", copies,
                   lambda row: row.speedup(row.best_peer)),
            _worst(f"Worst random ghost cells on {backend}", run.select(backend, "random_ghosts"),
                   lambda row: row.speedup(row.best_peer)),
            _worst(f"Random copies without a step that are furthest from the limit on {backend}",
                   [row for row in copies if not row.has_step], lambda row: row.speedup(row.limit))]


def _growth(run: Run, targets: bool) -> Section:
    section = Section("Growth: ten times the elements",
                      ["operation", "backend", "time", "time for 10x", "ratio"]
                      + ["target"] * targets)
    for key, small in run.rows.items():
        if key.name == "growth-1x" and (large := run.rows.get(key._replace(name="growth-10x"))):
            ratio = large.own.seconds / small.own.seconds
            target = f"{verdict(GROWTH_CEILING, ratio, small.noise)} (at most {GROWTH_CEILING:g})"
            section.rows.append([key.operation, key.backend, duration(small.own.seconds),
                                 duration(large.own.seconds), times(ratio)] + [target] * targets)
    return section


def _means(run: Run, targets: bool) -> Section:
    def mean(ratios: list[Optional[float]]) -> Optional[float]:
        known = [ratio for ratio in ratios if ratio is not None]
        return geometric_mean(known) if known else None

    section = Section("Geometric means", ["backend", "suite", "cases", "of limit", "vs peer"]
                      + ["targets met"] * targets)
    for backend in run.backends:
        for suite in (*LISTED, "sizes", *sweeps.SUITES, "arithmetic", "fortran", "exchange"):
            if rows := run.select(backend, suite):
                verdicts = [text for row in rows for text in judge(run, row)]
                met = sum(text.startswith("met") for text in verdicts)
                section.rows.append([backend, suite, str(len(rows)),
                                     percent(mean([row.speedup(row.limit) for row in rows])),
                                     times(mean([row.speedup(row.best_peer) for row in rows]))]
                                    + [f"{met} of {len(verdicts)}" if verdicts else ""] * targets)
    return section


def _losses(run: Run) -> Section:
    rows = sorted((row for row in run.rows.values() if row.is_loss),
                  key=lambda row: row.speedup(row.best_peer) or 1)
    if not any(row.best_peer for row in run.rows.values()):
        return Section("Losses", lines=["no peer was timed"])
    return Section("Losses", HEADER + ["array"], [_cells(row) + [row.own.label] for row in rows],
                   headline.rewriting_note(rows) if rows else ["none beyond the noise"])


def summarise(run: Run, all_peers: bool = False, targets: bool = False) -> list[Section]:
    left_out = [str(text) for name, text in run.context.items() if name.startswith("left_out:")]
    sections = [_context(run),
                Section("Environment", lines=str(run.context.get("report", "")).splitlines()),
                *(section for backend in run.backends
                  for section in _of_backend(run, backend, all_peers, targets)),
                _growth(run, targets), _losses(run), _means(run, targets),
                *(sweeps.overview(run, backend, targets) for backend in run.backends),
                headline.against_the_best_peer(run),
                Section("Left out", lines=list(dict.fromkeys(left_out))),
                Section("Failed", lines=run.failures)]
    return [section for section in sections if section.rows or section.lines]
