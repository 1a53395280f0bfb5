"""The command `show`: saved runs as tables, plots and a report."""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import UserError, brief, merging, output_files, saved_run
from .measuring import split_names
from .saved_run import Run
from .summary import LISTED, summarise
from .table import Section


def _chosen(run: Run, options: argparse.Namespace) -> Run:
    backends, suites = split_names(options.backend), split_names(options.suite)
    for flag, names, known in (("--backend", backends, run.backends),
                               ("--suite", suites, sorted({key.suite for key in run.rows}))):
        for name in set(names) - set(known):
            raise UserError(f"{flag}: these runs have no '{name}', only {', '.join(known)}")
    try:
        pattern = re.compile(options.case)
    except re.error as error:
        raise UserError(f"--case: '{options.case}' is not a regular expression") from error
    rows = {key: row for key, row in run.rows.items()
            if key.backend in (backends or run.backends) and (not suites or key.suite in suites)
            and pattern.search(key.case)}
    if run.rows and not rows:
        raise UserError("no case passes these filters")
    return replace(run, rows=rows)


def _plots(run: Run, options: argparse.Namespace) -> dict[Path, tuple[list[str], Any]]:
    """For each file, the backends that it shows and their figure."""
    from . import plots
    groups: dict[Path, list[str]] = {}
    for backend in run.backends:
        name = options.plot.name.replace("{backend}", re.sub(r"[^\w-]", "_", backend))
        groups.setdefault(options.plot.with_name(name), []).append(backend)
    figures = {}
    for path, backends in groups.items():
        if options.brief:
            figure = plots.ratios(run, brief.SUITES, backends)
        else:
            figure = plots.bars(run, ("main", "own"), backends) or plots.bars(run, LISTED, backends)
        if figure is not None:
            figures[path] = (backends, figure)
    if not figures:
        raise UserError("--plot: these runs have no case to draw; a sweep has only a table")
    return figures


def show(options: argparse.Namespace) -> tuple[Run, list[Section]]:
    """Writes the files that the options ask for, once all of them are known to be in order."""
    run = _chosen(merging.merge([saved_run.load(path) for path in options.saved]), options)
    in_use = list(options.saved)
    if options.html:
        output_files.check_report(options.html, in_use)
        in_use.append(options.html)
    figures = {}
    if options.plot:
        output_files.check_plot(options.plot, in_use)
        figures = _plots(run, options)
    for path in figures:
        output_files.check_plot(path, in_use)

    if options.html:
        from . import report
        report.write(run, options.html, options.targets)
    for path, (_, figure) in figures.items():
        figure.savefig(path)
    if not options.brief:
        return run, summarise(run, options.all_peers, options.targets)
    images = {backends[0]: path.name for path, (backends, _) in figures.items()}
    return run, brief.summarise(run, images, options.all_peers)
