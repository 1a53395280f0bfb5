"""A run's figures."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, NullFormatter

from .saved_run import MOST_SHARE, OWN, Row, Run
from .table import figure, percent, printable, times

OWN_COLOUR = "#0b6fb8"
PEER_COLOUR = "#e69f00"
LIMIT_COLOUR = "#dcdfe3"
OTHER_COLOURS = ["#e69f00", "#009e73", "#cc79a7", "#d55e00", "#999999", "#56b4e9"]
LEAST_PLOTTED_BYTES = 4 << 20
# A bar is cut off here, so that one large lead leaves room for all the other ratios.
LONGEST_RATIO = 10


def _literal(text: str) -> str:
    """Keeps matplotlib from reading the text as a formula."""
    return printable(text).replace("$", r"\$")


def _fits_the_scale(row: Row) -> bool:
    """A small case is timed by its launch or a cache, and sparse rows skip most of their bytes."""
    return row.key.suite == "own" or (row.bytes >= LEAST_PLOTTED_BYTES
                                      and row.key.operation != "sparse_rows")


def _draw_bars(axes: Any, rows: list[Row]) -> None:
    for y, row in enumerate(rows):
        bars = [(row.own, y - 0.18, OWN_COLOUR, "")]
        if peer := row.best_peer:
            bars.append((peer, y + 0.18, PEER_COLOUR, f"  {_literal(peer.name)}"))
        for timing, position, colour, name in bars:
            speed = row.gigabytes_per_second(timing)
            axes.barh(position, speed, height=0.36, color=colour)
            axes.annotate(f" {figure(speed)}{name}", (speed, position), va="center", fontsize=7)
        if limit := row.limit:
            axes.barh(y, row.gigabytes_per_second(limit), height=0.9, color=LIMIT_COLOUR, zorder=0)
    axes.set_yticks(range(len(rows)), [_literal(row.key.case) for row in rows], fontsize=8)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlim(0, axes.get_xlim()[1] * 1.2)
    axes.set_xlabel("GB/s")
    axes.spines[["top", "right"]].set_visible(False)


def bars(run: Run, suites: tuple[str, ...], backends: list[str]) -> Any:
    """stridefill beside the best peer and the limit, a panel for each backend. None if empty."""
    panels = {backend: rows for backend in backends
              if (rows := list(filter(_fits_the_scale, run.select(backend, *suites))))}
    if not panels:
        return None
    heights = [0.36 * len(rows) + 1 for rows in panels.values()]
    plot = Figure(figsize=(9, sum(heights) + 0.3), layout="constrained")
    grid = plot.subplots(len(panels), squeeze=False, height_ratios=heights)
    for axes, (backend, rows) in zip(grid[:, 0], panels.items()):
        _draw_bars(axes, rows)
        axes.set_title(_literal(backend), loc="left", fontweight="bold")
    colours = {OWN: OWN_COLOUR, "best peer": PEER_COLOUR, "limit": LIMIT_COLOUR}
    grid[0, 0].legend(handles=[Patch(color=colour, label=name) for name, colour in colours.items()],
                      loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncol=3,
                      frameon=False)
    return plot


def _draw_ratios(left: Any, right: Any, rows: list[Row]) -> None:
    for y, row in enumerate(rows):
        if share := row.speedup(row.limit):
            left.barh(y, 100 * share, height=0.7, color=OWN_COLOUR)
            left.annotate(percent(share), (100 * share + 2, y), va="center", fontsize=7,
                          bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5})
        if (ratio := row.speedup(row.best_peer)) and row.best_peer:
            length = min(ratio, LONGEST_RATIO)
            right.barh(y, length - 1, left=1, height=0.7,
                       color=PEER_COLOUR if row.is_loss else OWN_COLOUR)
            right.annotate(f" {times(ratio)}  {_literal(row.best_peer.name)}", (max(length, 1), y),
                           va="center", fontsize=7)
        if y > 0 and row.key.suite != rows[y - 1].key.suite:
            for axes in (left, right):
                axes.axhline(y - 0.5, color=LIMIT_COLOUR, lw=1)
    left.set_yticks(range(len(rows)), [_literal(row.key.case) for row in rows], fontsize=8)
    left.set_xlim(0, 100 * MOST_SHARE + 25)
    left.set_xticks([0, 50, 100], ["0", "50%", "100%"])
    left.axvline(100, color="#888888", lw=0.8, ls="--", zorder=0)
    left.set_xlabel("share of the limit")

    speedups = [row.speedup(row.best_peer) or 1 for row in rows]
    least, most = min(0.5, *speedups), min(max(2, *speedups), LONGEST_RATIO)
    right.set_xscale("log")
    ticks = [tick for tick in (0.1, 0.2, 0.5, 1, 2, 5, 10) if least <= tick <= most]
    right.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    right.set_xticks([], minor=True)
    right.set_xlim(least * 0.9, most * (most / least) ** 0.55)  # Room for the peers' names.
    right.set_yticks([])
    right.axvline(1, color="black", lw=0.8)
    right.set_xlabel("times as fast as the best peer")
    right.spines["left"].set_visible(False)
    for axes in (left, right):
        axes.set_ylim(len(rows) - 0.4, -0.6)
        axes.spines[["top", "right"]].set_visible(False)


def ratios(run: Run, suites: tuple[str, ...], backends: list[str]) -> Any:
    """Each case's share of the limit and its lead over the best peer. None if empty."""
    panels = {backend: rows for backend in backends
              if (rows := [row for suite in suites for row in run.select(backend, suite)])}
    if not panels:
        return None
    heights = [0.19 * len(rows) + 0.9 for rows in panels.values()]
    plot = Figure(figsize=(9, sum(heights)), layout="constrained")
    grid = plot.subplots(len(panels), 2, squeeze=False, height_ratios=heights, width_ratios=[2, 3])
    for (left, right), (backend, rows) in zip(grid, panels.items()):
        _draw_ratios(left, right, rows)
        left.set_title(_literal(backend), loc="left", fontweight="bold")
    return plot


def bandwidth(run: Run, backend: str) -> Any:
    """A contiguous fill's bandwidth against its size. None if the run has no such cases."""
    rows = sorted(run.select(backend, "sizes"), key=lambda row: row.bytes)
    if not rows:
        return None
    curves: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        limit = [row.limit._replace(name="limit")] if row.limit else []
        for timing in [row.own, *limit, *row.peers]:
            curves.setdefault(timing.name, []).append((row.bytes, row.gigabytes_per_second(timing)))

    plot = Figure(figsize=(9, 4), layout="constrained")
    axes = plot.subplots()
    axes.set_prop_cycle(color=OTHER_COLOURS)
    styles = {OWN: {"color": OWN_COLOUR, "lw": 2.5, "zorder": 3},
              "limit": {"color": "black", "ls": "--"}}
    for name, points in curves.items():
        axes.loglog(*zip(*points), marker=".", label=_literal(name), **styles.get(name, {}))
    axes.set_xticks([2**10, 2**15, 2**20, 2**25, 2**30],
                    ["1 KiB", "32 KiB", "1 MiB", "32 MiB", "1 GiB"])
    axes.set_xticks([], minor=True)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel("GB/s")
    axes.set_title(f"{_literal(backend)}: contiguous f32 fill", loc="left", fontweight="bold")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return plot
