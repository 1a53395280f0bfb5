"""Sections of text with a table, and their forms for a terminal and for Markdown."""

import re
from dataclasses import dataclass, field
from typing import Optional
from urllib.parse import quote


@dataclass
class Section:
    title: str
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # They follow the table.
    image: Optional[str] = None  # A file that Markdown shows after them.
    level: int = 3  # Of the heading in Markdown.

    def is_numeric(self, column: int) -> bool:
        return all(re.fullmatch(r"([-+]?[\d.]+ ?\S{0,2})?", row[column]) for row in self.rows)


def duration(seconds: float) -> str:
    unit, scale = next((pair for pair in (("s", 1), ("ms", 1e-3), ("us", 1e-6))
                        if seconds >= pair[1]), ("ns", 1e-9))
    return f"{figure(seconds / scale)} {unit}"


def figure(number: float) -> str:
    """About three digits."""
    return f"{number:.{0 if number >= 100 else 1 if number >= 10 else 2}f}"


def times(ratio: Optional[float]) -> str:
    return "" if ratio is None else f"{figure(ratio)}x"


def percent(share: Optional[float]) -> str:
    return "" if share is None else f"{share:.0%}"


def printable(text: str) -> str:
    """A saved run's text cannot start a line or steer a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def as_text(sections: list[Section]) -> str:
    lines = []
    for section in sections:
        lines += ["", f"== {section.title}"]
        if section.rows:
            table = [section.header, *section.rows]
            formats = [f"{'>' if section.is_numeric(i) else '<'}{max(map(len, column))}"
                       for i, column in enumerate(zip(*table))]
            lines += ["  ".join(map(format, row, formats)).rstrip() for row in table]
        lines += section.lines
    return "\n".join(map(printable, lines[1:]))


def _escaped(text: str) -> str:
    # An underscore inside a word is no markup.
    return re.sub(r"[\\`*\[\]<>|&#~$]|\b_|_\b", r"\\\g<0>", printable(text))


def as_markdown(sections: list[Section]) -> str:
    lines = []
    for section in sections:
        lines += ["", f"{'#' * section.level} {_escaped(section.title)}"]
        if section.rows:
            rule = ["--:" if section.is_numeric(i) else "---" for i in range(len(section.header))]
            lines += [""] + ["| " + " | ".join(map(_escaped, row)) + " |"
                             for row in (section.header, rule, *section.rows)]
        if section.lines:
            lines += [""] + [f"- {_escaped(line)}" for line in section.lines]
        if section.image:
            lines += ["", f"![The cases on {_escaped(section.title)}]({quote(section.image)})"]
    return "\n".join(lines[1:])
