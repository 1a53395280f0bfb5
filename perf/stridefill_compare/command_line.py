"""The commands of stridefill-compare."""

import argparse
import io
import shlex
import signal
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any, cast

from . import UserError, bench, compile_time, difference, saved_run, showing, tuning
from .measuring import Measuring
from .saved_run import Run
from .summary import summarise
from .table import Section, as_markdown, as_text

COMMANDS = ("run", "show", "diff", "tune", "compile-time", "report")
INTERRUPTED = 130
MOST_RANKS = 1 << 20


def _rank_counts(text: str) -> list[int]:
    words = [word.strip() for word in text.split(",")]
    if not all(word.isdecimal() and 1 <= int(word) <= MOST_RANKS for word in words):
        raise argparse.ArgumentTypeError("give counts of ranks, such as 8,16")
    return list(dict.fromkeys(map(int, words)))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stridefill-compare", description="Compares stridefill with its peers.")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, text: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        command.add_argument("--markdown", action="store_true", help="print Markdown")
        return command

    run = add("run", "time the cases, print the table, and save the run (the default command)")
    show = add("show", "print one or more saved runs")
    diff = add("diff", "mark what moved between two saved runs")
    tune = add("tune", "time candidate policies, and print the winner")
    add("compile-time", "time the compilation of a file of calls, in a build folder")
    add("report", "print the versions, devices and policies, for a bug report")

    run.add_argument("--out", metavar="NAME", default=time.strftime("stridefill-run-%Y%m%d-%H%M%S"),
                     help="save NAME.json and NAME.html (default: named after the time)")
    run.add_argument("--no-html", action="store_true", help="save only the JSON")
    run.add_argument("--pytorch", metavar="BACKENDS", help="time PyTorch on these backends only; "
                     "'none' for none (default: on all, if it is installed)")
    for command in (run, show):
        command.add_argument("--all-peers", action="store_true",
                             help="add each case's array and every peer's time")
        command.add_argument("--targets", action="store_true",
                             help="add the project's own targets, and whether they are met")
        command.add_argument("-s", "--suite", action="extend", nargs="+", default=[],
                             metavar="LIST", help="only these suites" if command is show else
                             "stridefill-bench's suites, 'arithmetic', 'fortran' and 'exchange' "
                             "(default: main,hard,sizes)")
    run.add_argument("--ranks", type=_rank_counts, metavar="LIST",
                     help="for the suite 'exchange' (default: half and all of the cores; "
                     "2 and 4 on a GPU)")
    run.add_argument("--mpirun", type=shlex.split, default="mpirun", metavar="COMMAND",
                     help="what starts the ranks, before '-n RANKS' (default: mpirun)")
    run.add_argument("--gpu-aware", action="store_true",
                     help="for the suite 'exchange': give device memory straight to MPI")
    show.add_argument("saved", type=Path, nargs="+")
    show.add_argument("-b", "--backend", action="append", default=[], metavar="LIST",
                      help="only these backends")
    show.add_argument("-c", "--case", default="", metavar="REGEX", help="only these cases")
    show.add_argument("--brief", action="store_true",
                      help="print one plain table for each backend and suite, as for a manual")
    show.add_argument("--html", type=Path, metavar="FILE", help="also write the report")
    show.add_argument("--plot", type=Path, metavar="FILE",
                      help="also draw the cases, as .svg, .png or .pdf; '{backend}' in the name "
                      "gives a file for each backend")
    diff.add_argument("before", type=Path)
    diff.add_argument("after", type=Path)
    tune.add_argument("--vary", action="append", default=[], metavar="FIELD=V1,V2",
                      help="try these values in place of the usual ones")
    for command in (run, tune):
        command.epilog = "Other options go to stridefill-bench."
    return parser


def _given(arguments: list[str], *flags: str) -> bool:
    return any(argument.startswith(flags) for argument in arguments)


def _tune(options: argparse.Namespace, arguments: list[str]) -> list[Section]:
    def measure(backend: str, candidates: list[str]) -> Run:
        chosen = [*arguments, *(f"--candidate={changes}" for changes in candidates),
                  f"--benchmark_filter=^{backend}/.*/(stridefill/|policy: )"]
        cases = [{"measurements": 1 + len(candidates)} for case in bench.list_cases(chosen)
                 if case["key"].startswith(f"{backend}/")]
        document: dict[str, Any] = {}
        bench.measure(chosen, cases, document)
        return saved_run.parse(document)

    fields = {name: values.split(",")
              for name, _, values in (vary.partition("=") for vary in options.vary)}
    if not _given(arguments, "-s", "--suite", "-c", "--case", "-a", "--array"):
        # Large cases of every kind, and the short rows that rows_per_item is for.
        arguments = [*arguments, "--case=^fill/(f32|rgb-region|interior|blocks|rows-of-8)$|"
                     "^masked_.*/f64-r|^masked_fill/u8-random|^set_identity/(f64|3x3)$"]
    backends = dict.fromkeys(case["key"].split("/")[0] for case in bench.list_cases(arguments))
    return [section for backend in backends
            for section in tuning.tune(backend, fields, partial(measure, backend))]


def _status(run: Run) -> int:
    return int(any(text.startswith(saved_run.OWN) for text in run.failures))


def _execute(words: list[str]) -> int:
    parser = _parser()
    if words in (["-h"], ["--help"]):
        print(parser.format_help(), bench.ask(["--help"]), sep="\n")
        return 0
    if not words or words[0] not in COMMANDS:
        words = ["run", *words]
    options, arguments = parser.parse_known_args(words)
    if arguments and options.command not in ("run", "tune"):
        parser.error(f"unrecognized arguments: {shlex.join(arguments)}")
    if options.command == "report":
        print(bench.ask(["--report"]), end="")
        return 0
    if {"--plans", "--list", "--context"} & set(arguments) or _given(arguments, "--benchmark_list"):
        suites = [f"--suite={names}" for names in vars(options).get("suite", [])]
        print(bench.ask([*arguments, *suites]), end="")
        return 0

    status = 0
    if options.command == "diff":
        sections = difference.compare(saved_run.load(options.before), saved_run.load(options.after))
    elif options.command == "tune":
        sections = _tune(options, arguments)
    elif options.command == "compile-time":
        sections = compile_time.measure(bench.folder().parent)
    elif options.command == "show":
        run, sections = showing.show(options)
        status = _status(run)
    else:
        measuring = Measuring(options, arguments)
        run = measuring.run()
        sections = summarise(run, options.all_peers, options.targets)
        status = INTERRUPTED if measuring.was_interrupted else _status(run)
    print(as_markdown(sections) if options.markdown else as_text(sections))
    return status


def main() -> None:
    cast(io.TextIOWrapper, sys.stdout).reconfigure(errors="replace")
    # A job scheduler's or `timeout`'s signal ends a run as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(_execute(sys.argv[1:]))
    except (UserError, OSError) as error:
        print(f"stridefill-compare: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
