"""A run as one self-contained HTML page."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2

from . import headline, plots
from .saved_run import Run
from .summary import LISTED, summarise

# These come before the figures, and the other sections after them.
OVERVIEW = (headline.TITLE, "Context", "Failed", "Geometric means", "Sweeps", "Losses")


def _data_url(plot: Any) -> str:
    image = io.BytesIO()
    plot.savefig(image, format="svg")
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def as_html(run: Run, targets: bool = False) -> str:
    figures = {}
    for backend in run.backends:
        for caption, plot in (("bandwidth by case", plots.bars(run, LISTED, [backend])),
                              ("bandwidth against size", plots.bandwidth(run, backend))):
            if plot:
                figures[f"{backend}: {caption}"] = _data_url(plot)
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "templates"),
                                     autoescape=True, trim_blocks=True, lstrip_blocks=True)
    sections = summarise(run, all_peers=True, targets=targets)
    overview = [section for section in sections if section.title.startswith(OVERVIEW)]
    overview.sort(key=lambda section: section.title != headline.TITLE)
    details = [section for section in sections if section not in overview]
    details.sort(key=lambda section: section.title == "Environment")  # It is long, so it goes last.
    return environment.get_template("report.html").render(overview=overview, details=details,
                                                          figures=figures)


def write(run: Run, path: Path, targets: bool) -> None:
    path.write_text(as_html(run, targets), encoding="utf-8", errors="replace")
