"""Gathers the code blocks of Markdown pages into one source file for each language.

A block becomes a function's body. Its parameters are those of the page's latest comment of the form
`<!-- given: int n, double* p -->`. A block with a line that starts `int main`, `template` or
`program` stays at file scope instead. Compilers report the page and the line.
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PIECE = re.compile(
    r"<!-- given:(?P<given>.*?)-->|^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```", re.S | re.M
)
FILE_SCOPE = re.compile(r"^(int main|template|program)\b", re.M)
INCLUDE = re.compile(r"^ *#include.*$", re.M)

# A block that matches is left out where the build lacks the part.
PARTS = {
    "kokkos": r"Kokkos|kokkos\w*\.hpp",
    "mdspan": r"Kokkos::mdspan",
    "sparse": r"sparse::|sparse\.hpp",
    "opencl": r"\bcl_|opencl\.hpp|sf::opencl_|UMat|umat",
    "opencv": r"\bcv::|opencv",
    "dlpack": r"\bDL[A-Z]|dlpack",
    "mpi": r"HaloExchange|mpi\.h|MPI_Comm",
}

PRELUDES = {
    "cpp": """#include <iostream>
#include <vector>
#include <stridefill/stridefill.hpp>
#ifdef HAS_kokkos
#include <stridefill/kokkos.hpp>
#endif
#ifdef HAS_opencl
#include <stridefill/opencl.hpp>
#endif
#ifdef HAS_mpi
#include <stridefill/mpi.hpp>
#endif
#ifdef KOKKOS_ENABLE_IMPL_MDSPAN
#define HAS_mdspan
#endif
namespace sf = stridefill;
""",
    "c": """#include <stdio.h>
#include <stridefill.h>
#ifdef HAS_mpi
#include <stridefill_mpi.h>
#endif
""",
    "fortran": "",
}
FILES = {"cpp": "blocks.cpp", "c": "blocks.c", "fortran": "blocks.F90"}


@dataclass
class Block:
    language: str
    code: str
    given: str
    origin: str


def blocks_of(page: Path) -> Iterator[Block]:
    text = page.read_text(encoding="utf-8")
    given = ""
    for piece in PIECE.finditer(text):
        if piece["given"] is not None:
            given = piece["given"].strip()
        elif piece["language"] in FILES:
            line = text.count("\n", 0, piece.start("code")) + 1
            yield Block(piece["language"], piece["code"], given, f'# {line} "{page}"\n')


def fortran_source(block: Block, name: str) -> str:
    if FILE_SCOPE.search(block.code):
        code = re.sub(r"^program.*", f"subroutine {name}", block.code, flags=re.M)
        return block.origin + re.sub(r"^end( program.*)?$", "end", code, flags=re.M)
    source = f"subroutine {name}\nuse stridefill\n{block.origin}{block.code}end\n"
    return f"#ifdef HAS_mpi_fortran\n{source}#endif\n" if "stridefill_mpi" in source else source


def c_family_source(block: Block, name: str) -> str:
    if FILE_SCOPE.search(block.code):
        needs = block.code
        source = f"#define main {name}\n{block.origin}{block.code}#undef main\n"
    else:
        needs = block.given + block.code
        source = "".join(f"{line}\n" for line in INCLUDE.findall(block.code))
        body = INCLUDE.sub("", block.code)
        source += f"void {name}({block.given}) {{ {{\n{block.origin}{body}}} }}\n"
    parts = [f"defined(HAS_{part})" for part, sign in PARTS.items() if re.search(sign, needs)]
    return f"#if {' && '.join(parts) or 1}\n{source}#endif\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder for the source files")
    parser.add_argument("pages", type=Path, nargs="*")
    arguments = parser.parse_args()

    sources = dict(PRELUDES)
    blocks = (block for page in arguments.pages for block in blocks_of(page))
    for number, block in enumerate(blocks):
        to_source = fortran_source if block.language == "fortran" else c_family_source
        sources[block.language] += to_source(block, f"block_{number}")
    for language, source in sources.items():
        (arguments.output / FILES[language]).write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
