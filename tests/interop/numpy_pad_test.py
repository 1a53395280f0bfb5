"""Compares the ghost cells that stridefill sets with those of numpy.pad."""

import argparse
import random
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import numpy

MODES = ["constant", "edge", "symmetric", "reflect", "wrap"]


def make_cases(count: int) -> Iterator[tuple[str, Any]]:
    """Yields a line for the program, and the array that NumPy gives."""
    choose = random.Random(1)
    for _ in range(count):
        shape = [choose.randint(2, 5) for _ in range(choose.randint(1, 4))]
        # Some versions of NumPy go wrong from a width of the interior's extent on.
        widths = [(choose.randrange(n), choose.randrange(n)) for n in shape]
        modes: list[Any] = [choose.choice(MODES) for _ in shape]
        interior = numpy.arange(1, numpy.prod(shape) + 1).reshape(shape)

        expected = interior
        for axis, mode in enumerate(modes):
            on_this_axis = [width if i == axis else (0, 0) for i, width in enumerate(widths)]
            options: dict[str, Any] = {"constant_values": -1 - axis} if mode == "constant" else {}
            expected = numpy.pad(expected, on_this_axis, mode, **options)

        axes = [f"{extent} {low} {high} {mode}"
                for extent, (low, high), mode in zip(expected.shape, widths, modes)]
        numbers = [str(number) for number in numpy.pad(interior, widths).flat]
        yield " ".join([str(len(shape)), *axes, *numbers]), expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of stridefill_pad_program")
    parser.add_argument("backend")
    arguments = parser.parse_args()

    cases = list(make_cases(400))
    run = subprocess.run([arguments.program, arguments.backend], text=True, stdout=subprocess.PIPE,
                         input="\n".join(line for line, _ in cases))
    if run.returncode != 0:
        return run.returncode
    wrong = [line for (line, expected), result in zip(cases, run.stdout.splitlines(), strict=True)
             if [int(word) for word in result.split()] != expected.ravel().tolist()]
    for line in wrong[:5]:
        print(f"differs: {line[:200]}")
    print(f"{len(cases) - len(wrong)} of {len(cases)} cases agree with NumPy {numpy.__version__}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
