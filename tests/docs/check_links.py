"""Fails if a page of the manual links to a file or a heading that does not exist."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.S | re.M)
HEADING = re.compile(r"^#+ (.*)$", re.M)
LOCAL_LINK = re.compile(r'(?:\]\(|<img src=")(?!\w+:)(?P<file>[^)"#]*)#?(?P<anchor>[^)"]*)')


def prose_of(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them: the heading "Pack, and `unpack`" has the anchor "pack-and-unpack"."""
    headings = HEADING.findall(prose_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in LOCAL_LINK.finditer(prose_of(page)):
        target = page.parent / link["file"] if link["file"] else page
        if not target.exists():
            yield f"{page}: there is no file {link['file']}"
        elif link["anchor"] and link["anchor"] not in anchors_of(target):
            yield f"{page}: {target.name} has no heading #{link['anchor']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    checkout = parser.parse_args().checkout

    pages = [*checkout.glob("*.md"), *checkout.glob("docs/**/*.md")]
    broken = [message for page in pages for message in broken_links(page)]
    if broken:
        sys.exit("\n".join(broken))


if __name__ == "__main__":
    main()
