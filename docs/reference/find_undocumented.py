"""Lists the public names that have no comment in Doxygen's XML, and fails if there are any."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def is_documented(item: Element) -> bool:
    return any(item.find(f"{part}description/para") is not None for part in ("brief", "detailed"))


def place_of(item: Element) -> str:
    return "".join(f"{at.get('file')}:{at.get('line', 1)}" for at in item.findall("location"))


def needs_comment(member: Element) -> bool:
    """A deleted function and a defaulted destructor offer nothing to describe."""
    arguments = member.findtext("argsstring", "")
    is_destructor = member.findtext("name", "").startswith("~")
    if arguments.endswith("=delete") or (is_destructor and arguments.endswith("=default")):
        return False
    return member.get("prot") == "public" and member.get("kind") != "friend"


def has_own_name(scope: Element) -> bool:
    """A template's specialisation has not: only the members that it adds need comments."""
    is_code = scope.get("kind") in ("namespace", "class", "struct", "union")
    name = scope.findtext("compoundname", "")
    return is_code and name != "std" and "<" not in name


def undocumented_in(scope: Element) -> Iterator[str]:
    """`scope` is a file, a namespace or a class."""
    if scope.get("prot", "public") != "public":
        return
    if has_own_name(scope) and not is_documented(scope):
        yield f"{place_of(scope)}: {scope.findtext('compoundname')}"
    for member in filter(needs_comment, scope.iter("memberdef")):
        for item in (member, *member.findall("enumvalue")):
            name = item.findtext("name", "")
            is_unnamed = name.startswith("@") or not name
            if not is_unnamed and not is_documented(item):
                yield f"{place_of(member)}: {name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Doxygen's XML output")
    folder = parser.parse_args().folder

    found: set[str] = set()
    for entry in ElementTree.parse(folder / "index.xml").findall("compound"):
        for scope in ElementTree.parse(folder / f"{entry.get('refid')}.xml").findall("compounddef"):
            found.update(undocumented_in(scope))
    if found:
        sys.exit("\n".join(f"{name} has no Doxygen comment" for name in sorted(found)))


if __name__ == "__main__":
    main()
