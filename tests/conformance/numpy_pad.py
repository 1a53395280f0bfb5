"""numpy_pad.py PROGRAM BACKEND: compares fill_halo, as pad.cpp calls it, with numpy.pad."""

import random
import subprocess
import sys

import numpy

MODES = ["constant", "edge", "symmetric", "reflect", "wrap"]


def random_axis(chance):
    """An interior's extent, two widths and a mode. NumPy 1.24 folds wider ghosts in its own way."""
    extent = chance.randint(1, 7)
    return extent, chance.randrange(extent), chance.randrange(extent), chance.choice(MODES)


def padded_by_numpy(axes):
    extents = [extent for extent, _, _, _ in axes]
    array = numpy.arange(1, numpy.prod(extents) + 1).reshape(extents)
    for axis, (_, low, high, mode) in enumerate(axes):
        widths = [(low, high) if other == axis else (0, 0) for other in range(len(axes))]
        options = {"constant_values": -1} if mode == "constant" else {}
        array = numpy.pad(array, widths, mode, **options)
    return array.ravel().tolist()


def main():
    chance = random.Random(1)
    cases = [[random_axis(chance) for _ in range(chance.randint(1, 4))] for _ in range(300)]
    lines = [" ".join(map(str, sum(axes, (len(axes),)))) for axes in cases]
    run = subprocess.run(sys.argv[1:], input="\n".join(lines), stdout=subprocess.PIPE, text=True)
    if run.returncode != 0:
        sys.exit(run.returncode)
    results = run.stdout.splitlines()
    if len(results) != len(cases):
        sys.exit(f"{len(results)} results for {len(cases)} cases")
    for axes, result in zip(cases, results):
        if [int(number) for number in result.split()] != padded_by_numpy(axes):
            sys.exit(f"fill_halo differs from numpy.pad on (extent, low, high, mode) = {axes}")


if __name__ == "__main__":
    main()
