"""Checks that each folder includes only what docs/developers/architecture.md allows it.

usage: check_includes.py FILE...   (from the root of the checkout)
"""

import os
import re
import sys
from pathlib import Path

PUBLIC = ("core/include/", "backends/include/", "interop/include/")
# The standard library, and the one header that CMake generates.
STANDARD = r"[a-z_]+$|configured\.hpp$|std(def|int)\.h$"

# For each folder: how the paths of our own files that it may include begin, and a pattern for the
# outside headers. The first folder that holds a file decides.
RULES = {
    "core/": (("core/",), STANDARD),
    # message.hpp formats the text with which a kernel explains its choice.
    "kernels/": (("kernels/", "core/plan/", "core/include/", "core/interface/message.hpp"),
                 STANDARD + r"|hwy/|Kokkos_|\w+intrin\.h$|unistd\.h$"),
    "backends/": (("backends/", "core/", "kernels/"),
                  STANDARD + r"|Kokkos_|CL/|cuda\.h$|pthread\.h$|unistd\.h$|sys/"),
    # An adapter includes whichever library it adapts. The exchange also stages through a backend.
    "interop/mpi/": (("interop/", "core/launch/backend.hpp", "core/batch/recorded_calls.hpp",
                      "core/interface/message.hpp") + PUBLIC,
                     ""),
    "interop/": (("interop/",) + PUBLIC, ""),
}


def own_file(includer: str, name: str) -> str:
    """The path of the file that `name` means, or nothing if it is not in the checkout."""
    for folder in (os.path.dirname(includer), ".") + PUBLIC:
        path = os.path.normpath(os.path.join(folder, name))
        if os.path.isfile(path):
            return path
    return ""


def is_allowed(includer: str, name: str) -> bool:
    own, outside = next(rule for folder, rule in RULES.items() if includer.startswith(folder))
    path = own_file(includer, name)
    if not path:
        return re.match(outside, name) is not None
    # Only the public headers are installed, so they need each other alone.
    return path.startswith(own) and (path.startswith(PUBLIC) or not includer.startswith(PUBLIC))


def main(files: list[str]) -> int:
    status = 0
    for file in files:
        for number, line in enumerate(Path(file).read_text(encoding="utf-8").splitlines(), 1):
            include = re.match(r'\s*#\s*include\s*[<"]([^>"]+)', line)
            if include and not is_allowed(file, include[1]):
                print(f"{file}:{number}: this folder may not include {include[1]}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
