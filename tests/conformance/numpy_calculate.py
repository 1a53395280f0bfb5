"""numpy_calculate.py PROGRAM BACKEND: compares arithmetic, as calculate.cpp does it, with NumPy."""

import itertools
import subprocess
import sys

import numpy

CHANCE = numpy.random.default_rng(1)


def conversions():
    """Numbers of every size that a float16 or a float32 has, and some beyond, with many ties."""
    digits = numpy.concatenate([CHANCE.integers(-4096, 4096, 1500), CHANCE.normal(size=1500)])
    exponents = numpy.concatenate([CHANCE.integers(-40, 8, 2000), CHANCE.integers(-160, 130, 1000)])
    numbers = numpy.ldexp(digits, CHANCE.permutation(exponents))
    for types in (["float16", "float32", "float64"], ["complex64", "complex128"]):
        for old, new in itertools.permutations(types, 2):
            source = (numbers if types[0] == "float16" else numbers.view("complex128")).astype(old)
            yield "astype", [numpy.zeros(source.shape, new), source], source.astype(new)


def scatters():
    """Whole numbers, whose sums do not depend on the order."""
    for name in ("add", "minimum", "maximum"):
        for kind in ("float32", "float64", "int32", "int64"):
            before = CHANCE.integers(-99, 99, (40, 3)).astype(kind)
            indices = CHANCE.integers(0, 40, 300)
            source = CHANCE.integers(-99, 99, (300, 3)).astype(kind)
            after = before.copy()
            getattr(numpy, name).at(after, indices, source)
            yield name, [before, indices, source], after


def paddings():
    for mode, kind in itertools.product(("symmetric", "reflect"), ("float32", "float64")):
        for shape in ((5,), (3, 4), (4, 3, 5)):
            interior = CHANCE.normal(size=shape).astype(kind)
            yield mode, [numpy.pad(interior, 2)], numpy.pad(interior, 2, mode, reflect_type="odd")


def in_words(array):
    return " ".join(map(str, [array.dtype, array.ndim, *array.shape, *array.tobytes()]))


def main():
    with numpy.errstate(over="ignore"):
        cases = [*conversions(), *scatters(), *paddings()]
    lines = [" ".join([command, *map(in_words, arrays)]) for command, arrays, _ in cases]
    run = subprocess.run(sys.argv[1:], input="\n".join(lines), stdout=subprocess.PIPE, text=True)
    if run.returncode != 0:
        sys.exit(run.returncode)
    results = run.stdout.splitlines()
    if len(results) != len(cases):
        sys.exit(f"{len(results)} results for {len(cases)} cases")
    for (command, arrays, expected), result in zip(cases, results):
        if bytes(map(int, result.split())) != expected.tobytes():
            sys.exit(f"{command} differs from NumPy on {[(a.dtype, a.shape) for a in arrays]}")


if __name__ == "__main__":
    main()
