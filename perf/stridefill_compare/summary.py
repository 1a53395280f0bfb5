"""What a run says: its tables, targets, geometric means and losses."""

from statistics import geometric_mean
from typing import Optional

from .saved_run import Row, Run, Timing
from .table import Section, duration, figure, times

# The suites whose cases are listed one by one.
LISTED = ("main", "hard", "own")
HEADER = ["case", "backend", "time", "GB/s", "of limit", "vs peer", "best peer"]

# The random layouts are held to these, against the best Kokkos form.
RANDOM_FLOOR = 0.95
RANDOM_MEANS = {"cuda": 3.0, "openmp": 2.0}
# The most time for ten times the elements.
GROWTH_CEILING = 11.0


def _verdict(achieved: float, wanted: float, noise: float) -> str:
    return "met" if achieved >= wanted * (1 - noise) else "MISSED"


def _reference(run: Run, row: Row, name: str) -> Optional[Timing]:
    if name == "limit":
        return row.limit
    if name == "best peer":
        return row.best_peer
    if other := run.rows.get(row.key._replace(backend=name)):
        return other.own
    return next((peer for peer in row.peers if peer.name == name), None)


def judge_targets(run: Run, row: Row) -> list[str]:
    """Each of the row's targets whose reference is in the run, with the verdict first."""
    return [f"{_verdict(achieved, wanted, row.noise)} {times(achieved)} {name} "
            f"(needs {figure(wanted)})"
            for name, wanted in row.targets.items()
            if (achieved := row.speedup(_reference(run, row, name))) is not None]


def is_loss(row: Row) -> bool:
    return (row.speedup(row.best_peer) or 1) < 1 - row.noise


def _cells(row: Row) -> list[str]:
    share = row.speedup(row.limit)
    return [row.key.case, row.key.backend, duration(row.own.seconds),
            figure(row.gigabytes_per_second(row.own)), "" if share is None else f"{share:.0%}",
            times(row.speedup(row.best_peer)), row.best_peer.name if row.best_peer else ""]


def _context(run: Run) -> Section:
    context = run.context
    section = Section("Context")
    for name in ("date", "command", "stridefill", "compiler", "simd", "opencv", "pytorch"):
        if name in context:
            section.lines.append(f"{name}: {context[name]}")
    for backend in run.backends:
        section.lines.append(f"{backend}: {context.get(f'device:{backend}', '')}")
    return section


def _cases(run: Run, backend: str, all_peers: bool) -> Section:
    section = Section(f"Cases on {backend}", HEADER + ["target"] + ["array", "peers"] * all_peers)
    for row in run.select(backend, *LISTED, "sizes"):
        peers = ", ".join(f"{other.name} {duration(other.seconds)}"
                          for other in row.peers + row.limits)
        section.rows.append(_cells(row) + ["; ".join(judge_targets(run, row))]
                            + [row.own.label, peers] * all_peers)
    return section


def _random_layouts(run: Run, backend: str) -> Section:
    section = Section(f"Worst random layouts on {backend}", HEADER + ["array"])
    rows = [row for row in run.select(backend, "random") if row.best_peer]
    ratios = {row.key: row.speedup(row.best_peer) or 1 for row in rows}
    if not rows:
        return section
    rows.sort(key=lambda row: ratios[row.key])
    section.rows = [_cells(row) + [row.own.label] for row in rows[:10]]
    mean, worst = geometric_mean(ratios.values()), min(ratios.values())
    section.lines = [f"geometric mean of {len(rows)} layouts: {times(mean)}",
                     f"worst: {times(worst)}"]
    if wanted := RANDOM_MEANS.get(backend):
        section.lines[0] += f"; {_verdict(mean, wanted, rows[0].noise)} (needs {wanted})"
        section.lines[1] += f"; {_verdict(worst, RANDOM_FLOOR, 0)} (needs {RANDOM_FLOOR})"
    return section


def _growth(run: Run) -> Section:
    section = Section("Growth: ten times the elements",
                      ["operation", "backend", "time", "time for 10x", "ratio", "target"])
    for key, small in run.rows.items():
        if key.name == "growth-1x" and (large := run.rows.get(key._replace(name="growth-10x"))):
            ratio = large.own.seconds / small.own.seconds
            section.rows.append([
                key.operation, key.backend, duration(small.own.seconds),
                duration(large.own.seconds), times(ratio),
                f"{_verdict(GROWTH_CEILING, ratio, small.noise)} (at most {GROWTH_CEILING:g})"])
    return section


def _means(run: Run) -> Section:
    def mean(ratios: list[Optional[float]]) -> Optional[float]:
        known = [ratio for ratio in ratios if ratio is not None]
        return geometric_mean(known) if known else None

    section = Section("Geometric means", ["backend", "suite", "cases", "of limit", "vs peer",
                                          "targets met"])
    for backend in run.backends:
        for suite in (*LISTED, "sizes", "random"):
            if rows := run.select(backend, suite):
                share = mean([row.speedup(row.limit) for row in rows])
                verdicts = [verdict for row in rows for verdict in judge_targets(run, row)]
                met = sum(verdict.startswith("met") for verdict in verdicts)
                section.rows.append([
                    backend, suite, str(len(rows)), "" if share is None else f"{share:.0%}",
                    times(mean([row.speedup(row.best_peer) for row in rows])),
                    f"{met} of {len(verdicts)}" if verdicts else ""])
    return section


def _losses(run: Run) -> Section:
    rows = sorted(filter(is_loss, run.rows.values()),
                  key=lambda row: row.speedup(row.best_peer) or 1)
    if not any(row.best_peer for row in run.rows.values()):
        return Section("Losses", lines=["no peer was timed"])
    return Section("Losses", HEADER + ["array"], [_cells(row) + [row.own.label] for row in rows],
                   [] if rows else ["none beyond the noise"])


def summarise(run: Run, all_peers: bool = False) -> list[Section]:
    left_out = [str(text) for name, text in run.context.items() if name.startswith("left_out:")]
    sections = [_context(run),
                *(_cases(run, backend, all_peers) for backend in run.backends),
                *(_random_layouts(run, backend) for backend in run.backends),
                _growth(run), _means(run), _losses(run),
                Section("Left out", lines=left_out), Section("Failed", lines=run.failures)]
    return [section for section in sections if section.rows or section.lines]
