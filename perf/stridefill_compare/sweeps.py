"""What the hundreds of layouts of a random suite say together."""

from statistics import geometric_mean, median

from .saved_run import Row, Run
from .table import Section, percent, times
from .targets import verdict

SUITES = ("random", "random_copies", "random_ghosts")
BEST = "best peer"
LAMBDA = "Kokkos lambda"
# The backends that have targets.
JUDGED = ("cuda", "openmp")
# No layout is to be slower than this, against the best peer.
FLOOR = 0.95
# The least geometric mean of the suite "random" over the lambda, on CUDA.
LEAST_MEAN = 2.0
# The least median share of the limit, for copies where neither side has a step.
LEAST_COPY_SHARE = 0.8


def _ratios(rows: list[Row], against: str) -> list[float]:
    others = (row.best_peer if against == BEST else row.peer(against) for row in rows)
    return [other.seconds / row.own.seconds for row, other in zip(rows, others) if other]


def _verdicts(row: Row, against: str, ratios: list[float]) -> str:
    if against == BEST and row.key.backend in JUDGED:
        return f"worst {verdict(min(ratios), FLOOR, 0)} (needs {FLOOR})"
    if against == LAMBDA and (row.key.backend, row.key.suite) == ("cuda", "random"):
        return f"mean {verdict(geometric_mean(ratios), LEAST_MEAN, row.noise)} (needs {LEAST_MEAN})"
    return ""


def _share_line(rows: list[Row], targets: bool) -> list[str]:
    shares = [share for row in rows if not row.has_step and (share := row.speedup(row.limit))]
    if not shares:
        return []
    line = (f"{rows[0].key.suite}: the {len(shares)} pairs without a step reach a median of "
            f"{percent(median(shares))} of the limit, and at least {percent(min(shares))}")
    if targets and rows[0].key.backend in JUDGED:
        line += (f"; {verdict(median(shares), LEAST_COPY_SHARE, rows[0].noise)} "
                 f"(needs {percent(LEAST_COPY_SHARE)})")
    return [line]


def overview(run: Run, backend: str, targets: bool = False) -> Section:
    section = Section(f"Sweeps on {backend}", ["suite", "against", "layouts", "geometric mean",
                                               "worst", f"below {FLOOR}x"] + ["target"] * targets)
    for suite in SUITES:
        rows = run.select(backend, suite)
        for against in (BEST, LAMBDA, "Kokkos deep_copy", "PyTorch"):
            if ratios := _ratios(rows, against):
                section.rows.append(
                    [suite, against, str(len(ratios)), times(geometric_mean(ratios)),
                     times(min(ratios)), str(sum(ratio < FLOOR for ratio in ratios))]
                    + [_verdicts(rows[0], against, ratios)] * targets)
    section.lines = _share_line(run.select(backend, "random_copies"), targets)
    return section
