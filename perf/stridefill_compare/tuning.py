"""The policy sweep: each field alone, then the best values of the fields together."""

from itertools import product
from statistics import geometric_mean
from typing import Callable

from . import UserError
from .saved_run import Row, Run
from .table import Section, times

DEVICE_BACKENDS = ("cuda", "hip", "sycl", "opencl")
DEVICE_FIELDS = {
    "store_bytes": ["4", "8", "16", "32", "64"],
    "stores_per_thread": ["1", "2", "4", "8", "16", "64", "256"],
    "rows_per_item": ["1", "2", "4", "8", "16", "64"],
}
HOST_FIELDS = {
    "store_bytes": ["16", "32", "64"],
    "streaming_bytes": ["0", str(2**63 - 1)],
}


def _speedups(rows: list[Row]) -> dict[str, dict[str, float]]:
    """By candidate, then by case: how many times as fast it is as the default."""
    table: dict[str, dict[str, float]] = {}
    for row in rows:
        for timing in row.candidates:
            changes = timing.name.removeprefix("policy: ")
            table.setdefault(changes, {})[row.key.case] = row.own.seconds / timing.seconds
    return table


def _ranked(title: str, speedups: dict[str, dict[str, float]]) -> Section:
    section = Section(title, ["changes", "mean", "best", "best case", "worst", "worst case"])
    for changes, by_case in sorted(speedups.items(),
                                   key=lambda item: -geometric_mean(item[1].values())):
        cases = sorted(by_case, key=lambda case: by_case[case])
        section.rows.append([changes, times(geometric_mean(by_case.values())),
                             times(by_case[cases[-1]]), cases[-1],
                             times(by_case[cases[0]]), cases[0]])
    return section


def tune(backend: str, fields: dict[str, list[str]],
         measure: Callable[[list[str]], Run]) -> list[Section]:
    """`measure` times candidates on `backend`. Empty `fields` stand for those that it uses."""
    def timed(candidates: list[str]) -> tuple[Run, dict[str, dict[str, float]]]:
        run = measure(candidates)
        speedups = _speedups(list(run.rows.values()))
        if run.failures or not speedups:
            raise UserError("\n".join(run.failures) or "none of these cases takes a policy")
        return run, speedups

    fields = fields or (DEVICE_FIELDS if backend in DEVICE_BACKENDS else HOST_FIELDS)
    changes = [[f"{name}={value}" for value in values] for name, values in fields.items()]
    _, alone = timed([change for field in changes for change in field])
    finalists = [sorted(field, key=lambda change: -geometric_mean(alone[change].values()))[:2]
                 for field in changes]
    run, together = timed([",".join(mix) for mix in product(*finalists)])

    final = _ranked(f"Best values together, against the default on {backend}", together)
    best = final.rows[0][0]
    gain = geometric_mean(together[best].values())
    row = next(row for row in run.rows.values() if row.candidates)
    policy = next(timing.label for timing in row.candidates if timing.name == f"policy: {best}")
    verdict = "use it with queue.with_policy" if gain > 1 + row.noise else "within the noise"
    if gain < 1 - row.noise:
        verdict = "keep the default"
    return [_ranked(f"Each field alone, against the default on {backend}", alone), final,
            Section(f"Winner on {backend}", lines=[
                f"default: {run.context[f'policy:{backend}']}",
                f"winner:  {policy}",
                f"{times(gain)} the default's speed: {verdict}"])]
