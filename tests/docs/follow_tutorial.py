"""Builds and runs the tutorial's project as its reader would, against an installed stridefill.

The page's first C++ block is main.cpp, and the later ones are the steps that go into it. Together,
its text blocks are what the program must print.
"""

import argparse
import difflib
import subprocess
import sys
import tempfile
from pathlib import Path

from extract_blocks import PIECE

PLACE_OF_STEPS = "  // The steps go here.\n"


def code_of(page: Path, language: str) -> list[str]:
    pieces = PIECE.finditer(page.read_text(encoding="utf-8"))
    return [piece["code"] for piece in pieces if piece["language"] == language]


def write_project(page: Path, folder: Path) -> None:
    (cmake_lists,) = code_of(page, "cmake")
    program, *steps = code_of(page, "cpp")
    before, after = program.split(PLACE_OF_STEPS)
    (folder / "CMakeLists.txt").write_text(cmake_lists, encoding="utf-8")
    (folder / "main.cpp").write_text(before + "".join(steps) + after, encoding="utf-8")


def lines_of(text: str) -> list[str]:
    return [line for line in text.splitlines() if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("build", type=Path, help="the build folder of stridefill")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prefix, build = folder / "stridefill", folder / "build"
        write_project(arguments.page, folder)
        subprocess.run(["cmake", "--install", arguments.build, "--prefix", prefix], check=True)
        subprocess.run(
            ["cmake", "-S", folder, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"], check=True
        )
        subprocess.run(["cmake", "--build", build], check=True)
        printed = subprocess.check_output([build / "tutorial"], text=True)

    shown = "".join(code_of(arguments.page, "text"))
    differences = list(
        difflib.unified_diff(lines_of(shown), lines_of(printed), "page", "program", lineterm="")
    )
    if differences:
        sys.exit("\n".join(differences))


if __name__ == "__main__":
    main()
