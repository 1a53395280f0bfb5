"""The commands of stridefill-compare."""

import argparse
import importlib.util
import io
import json
import shlex
import sys
import time
from functools import partial
from pathlib import Path
from typing import cast

from . import UserError, bench, compile_time, difference, plots, report, saved_run, tuning
from .saved_run import Run
from .summary import summarise
from .table import Section, as_markdown, as_text

COMMANDS = ("run", "show", "diff", "tune", "compile-time")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stridefill-compare", description="Compares stridefill with its peers.")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, text: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        command.add_argument("--markdown", action="store_true", help="print Markdown")
        return command

    run = add("run", "time the cases, print the table, and save the run (the default command)")
    show = add("show", "print a saved run")
    diff = add("diff", "mark what moved between two saved runs")
    tune = add("tune", "time candidate policies, and print the winner")
    add("compile-time", "time the compilation of a file of calls, in a build folder")

    run.add_argument("--out", metavar="NAME", default=time.strftime("stridefill-run-%Y%m%d-%H%M%S"),
                     help="save NAME.json and NAME.html (default: named after the time)")
    run.add_argument("--no-html", action="store_true", help="save only the JSON")
    run.add_argument("--pytorch", metavar="BACKENDS", help="time PyTorch on these backends only; "
                     "'none' for none (default: on all, if it is installed)")
    for command in (run, show):
        command.add_argument("--all-peers", action="store_true",
                             help="add each case's array and every peer's time")
    show.add_argument("saved", type=Path)
    show.add_argument("--html", type=Path, metavar="FILE", help="also write the report")
    show.add_argument("--plot", type=Path, metavar="FILE",
                      help="also draw the main cases, as .svg, .png or .pdf")
    diff.add_argument("before", type=Path)
    diff.add_argument("after", type=Path)
    tune.add_argument("--vary", action="append", default=[], metavar="FIELD=V1,V2",
                      help="try these values in place of the usual ones")
    for command in (run, tune):
        command.epilog = "Other options go to stridefill-bench."
    return parser


def _given(arguments: list[str], *flags: str) -> bool:
    return any(argument.startswith(flags) for argument in arguments)


def _write_report(run: Run, path: Path) -> None:
    path.write_text(report.as_html(run), encoding="utf-8", errors="replace")


def _run(options: argparse.Namespace, arguments: list[str]) -> Run:
    saved = Path(f"{options.out}.json")
    if not saved.parent.is_dir():
        raise UserError(f"--out: there is no folder {saved.parent}")
    wants_pytorch = options.pytorch != "none" and "--no-peers" not in arguments
    has_pytorch = importlib.util.find_spec("torch") is not None
    if wants_pytorch and options.pytorch and not has_pytorch:
        raise UserError(f"--pytorch: {sys.executable} has no PyTorch")
    if not _given(arguments, "-s", "--suite"):
        arguments = [*arguments, "--suite=main,hard,sizes"]

    cases = bench.list_cases(arguments)
    document = bench.measure(arguments, cases)
    document["context"]["command"] = shlex.join(["stridefill-compare", *sys.argv[1:]])
    saved.write_text(json.dumps(document, indent=1))
    if wants_pytorch and has_pytorch:
        from . import pytorch_peer
        prefixes = tuple(options.pytorch.split(",")) if options.pytorch else ""
        pytorch_peer.add_to(document, [case for case in cases if case["key"].startswith(prefixes)])
        saved.write_text(json.dumps(document, indent=1))

    run = saved_run.parse(document)
    if not options.no_html:
        _write_report(run, Path(f"{options.out}.html"))
    print(f"saved {saved}" + ("" if options.no_html else f" and {options.out}.html"),
          file=sys.stderr)
    return run


def _show(options: argparse.Namespace) -> Run:
    run = saved_run.load(options.saved)
    if options.html:
        _write_report(run, options.html)
    if options.plot:
        plot = plots.bars(run, ("main", "own"), run.backends)
        if plot is None or options.plot.suffix not in (".svg", ".png", ".pdf"):
            raise UserError("--plot takes a .svg, .png or .pdf file, and a run with main cases")
        plot.savefig(options.plot)
    return run


def _tune(options: argparse.Namespace, arguments: list[str]) -> list[Section]:
    def measure(backend: str, candidates: list[str]) -> Run:
        chosen = [*arguments, *(f"--candidate={changes}" for changes in candidates),
                  f"--benchmark_filter=^{backend}/.*/(stridefill/|policy: )"]
        cases = [{"measurements": 1 + len(candidates)} for case in bench.list_cases(chosen)
                 if case["key"].startswith(f"{backend}/")]
        return saved_run.parse(bench.measure(chosen, cases))

    fields = {name: values.split(",")
              for name, _, values in (vary.partition("=") for vary in options.vary)}
    if not _given(arguments, "-s", "--suite", "-c", "--case"):
        # Large cases of every kind, and the short rows that rows_per_item is for.
        arguments = [*arguments, "--case=^fill/(f32|rgb-region|interior|blocks|rows-of-8)$|"
                     "^masked_.*/f64-r|^masked_fill/u8-random|^set_identity/(f64|3x3)$"]
    backends = dict.fromkeys(case["key"].split("/")[0] for case in bench.list_cases(arguments))
    return [section for backend in backends
            for section in tuning.tune(backend, fields, partial(measure, backend))]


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
    if "--plans" in arguments or "--list" in arguments:
        print(bench.ask(arguments), end="")
        return 0

    status = 0
    if options.command == "diff":
        sections = difference.compare(saved_run.load(options.before), saved_run.load(options.after))
    elif options.command == "tune":
        sections = _tune(options, arguments)
    elif options.command == "compile-time":
        sections = compile_time.measure(bench.folder().parent)
    else:
        run = _run(options, arguments) if options.command == "run" else _show(options)
        sections = summarise(run, options.all_peers)
        status = int(any(text.startswith(saved_run.OWN) for text in run.failures))
    print(as_markdown(sections) if options.markdown else as_text(sections))
    return status


def main() -> None:
    cast(io.TextIOWrapper, sys.stdout).reconfigure(errors="replace")
    try:
        sys.exit(_execute(sys.argv[1:]))
    except (UserError, OSError) as error:
        print(f"stridefill-compare: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
