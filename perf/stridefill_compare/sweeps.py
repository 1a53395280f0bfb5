"""What the hundreds of layouts of a random suite say together."""

from statistics import geometric_mean, median

from .saved_run import Row, Run
from .table import Section, percent, times
from .targets import verdict

SUITES = ("random", "random_copies")
LAMBDA = "Kokkos lambda"
# No layout is to be slower than this, against any peer that it is held to.
FLOOR = 0.95
HELD_TO = {"random": (LAMBDA, "best peer"), "random_copies": ("Kokkos deep_copy", "PyTorch")}
# The least geometric mean of the suite "random" over the lambda. Other backends have no targets.
LEAST_MEANS = {"cuda": 2.0, "openmp": 2.5}
# The least median share of the limit, for copies where neither side has a step.
LEAST_COPY_SHARE = 0.8


def _ratios(rows: list[Row], against: str) -> list[float]:
    others = (row.best_peer if against == "best peer" else row.peer(against) for row in rows)
    return [other.seconds / row.own.seconds for row, other in zip(rows, others) if other]


def _verdicts(row: Row, against: str, ratios: list[float]) -> str:
    backend, suite = row.key.backend, row.key.suite
    if backend not in LEAST_MEANS or against not in HELD_TO[suite]:
        return ""
    text = f"worst {verdict(min(ratios), FLOOR, 0)} (needs {FLOOR})"
    if against == LAMBDA:
        wanted = LEAST_MEANS[backend]
        text += f"; mean {verdict(geometric_mean(ratios), wanted, row.noise)} (needs {wanted})"
    return text


def _share_line(rows: list[Row], targets: bool) -> list[str]:
    shares = [share for row in rows if not row.has_step and (share := row.speedup(row.limit))]
    if not shares:
        return []
    line = (f"{rows[0].key.suite}: the {len(shares)} pairs without a step reach a median of "
            f"{percent(median(shares))} of the limit, and at least {percent(min(shares))}")
    if targets and rows[0].key.backend in LEAST_MEANS:
        line += (f"; {verdict(median(shares), LEAST_COPY_SHARE, rows[0].noise)} "
                 f"(needs {percent(LEAST_COPY_SHARE)})")
    return [line]


def overview(run: Run, backend: str, targets: bool = False) -> Section:
    section = Section(f"Sweeps on {backend}", ["suite", "against", "layouts", "geometric mean",
                                               "worst", f"below {FLOOR}x"] + ["target"] * targets)
    for suite in SUITES:
        rows = run.select(backend, suite)
        for against in ("best peer", LAMBDA, "Kokkos deep_copy", "PyTorch"):
            if ratios := _ratios(rows, against):
                section.rows.append(
                    [suite, against, str(len(ratios)), times(geometric_mean(ratios)),
                     times(min(ratios)), str(sum(ratio < FLOOR for ratio in ratios))]
                    + [_verdicts(rows[0], against, ratios)] * targets)
        section.lines += _share_line(rows, targets)
    return section
