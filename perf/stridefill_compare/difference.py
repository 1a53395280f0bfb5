"""What moved between two saved runs."""

from statistics import geometric_mean

from . import UserError
from .saved_run import Run
from .table import Section, duration, times


def compare(before: Run, after: Run) -> list[Section]:
    """A case has moved if it differs by more than its device's noise, and by more than twice the
    spreads of its own samples."""
    section = Section("stridefill's time",
                      ["case", "backend", "before", "after", "speedup", "moved"])
    speedups = []
    alone = []
    for key in {**before.rows, **after.rows}:
        old, new = before.rows.get(key), after.rows.get(key)
        if old is None or new is None:
            alone.append(f"{key.case} on {key.backend}: only {'before' if old else 'after'}")
        elif old.own.label != new.own.label:
            alone.append(f"{key.case} on {key.backend}: {old.own.label} before, "
                         f"{new.own.label} after")
        else:
            speedup = old.own.seconds / new.own.seconds
            noise = max(old.noise, new.noise, 2 * (old.own.spread + new.own.spread))
            moved = "faster" if speedup > 1 + noise else "SLOWER" if 1 / speedup > 1 + noise else ""
            speedups.append(speedup)
            section.rows.append([key.case, key.backend, duration(old.own.seconds),
                                 duration(new.own.seconds), times(speedup), moved])
    if not speedups:
        raise UserError("the two runs have no case in common")
    marks = [row[-1] for row in section.rows]
    section.lines = [f"geometric mean {times(geometric_mean(speedups))}; "
                     f"{marks.count('faster')} faster, {marks.count('SLOWER')} slower, "
                     f"{marks.count('')} within the noise"]

    changes = [f"{name}: {old_value} -> {after.context[name]}"
               for name, old_value in before.context.items()
               if name.startswith(("device:", "threads:", "policy:", "compiler", "simd", "stride"))
               and after.context.get(name, old_value) != old_value]
    others = [Section("Not compared", lines=alone), Section("Changed context", lines=changes),
              Section("Failed after", lines=after.failures)]
    return [section] + [other for other in others if other.lines]
