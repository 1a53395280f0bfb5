"""What a run comes to: stridefill against the best peer of each case, on average and at worst."""

from statistics import geometric_mean

from .saved_run import Row, Run
from .table import Section, times

TITLE = "Against the best peer"
# Under a mask these load, blend and store.
REWRITING_PEERS = ("OpenCV", "PyTorch")


def against_the_best_peer(run: Run) -> Section:
    """A row for each backend and suite, since a sweep's many layouts would drown the others."""
    section = Section(TITLE, ["backend", "suite", "cases", "losses", "geometric mean", "worst",
                              "worst case", "its best peer"])
    for backend, suite in dict.fromkeys((key.backend, key.suite) for key in run.rows):
        rows = run.select(backend, suite)
        ratios = [(peer.seconds / row.own.seconds, row.key.case, peer.name)
                  for row in rows if (peer := row.best_peer)]
        if ratios:
            worst, case, name = min(ratios)
            section.rows.append(
                [backend, suite, str(len(ratios)), str(sum(row.is_loss for row in rows)),
                 times(geometric_mean(ratio for ratio, _, _ in ratios)), times(worst), case, name])
    return section


def rewriting_note(rows: list[Row]) -> list[str]:
    """Says what a peer of a masked case among `rows` does and stridefill by default does not."""
    names = [name for name in REWRITING_PEERS
             if any(row.key.operation.startswith("masked_") and row.peer(name) for row in rows)]
    if not names:
        return []
    return [f"Under a mask, {' and '.join(names)} may rewrite the unselected pixels. stridefill "
            "never stores to those, unless the case is marked exclusive."]
