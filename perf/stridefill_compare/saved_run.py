"""Reads a saved run: Google Benchmark's JSON, with stridefill-bench's names and counters."""

import json
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Optional

from . import UserError

FORMAT = "1"
OWN = "stridefill"
SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
# The keys of the context that name software, and the words that go before their values.
SOFTWARE = {"compiler": "", "simd": "", "opencv": "OpenCV ", "pytorch": "PyTorch ", "fortran": "",
            "mpi": ""}
# The counters that give a share of an exchange's time, and their headings.
SHARES = {"waiting_share": "waiting", "mpi_share": "inside MPI"}
# Times this close count as equal.
GPU_NOISE = 0.03
CPU_NOISE = 0.05
# A limit that stridefill passes by more than this factor is none.
MOST_SHARE = 1.25


class Key(NamedTuple):
    backend: str
    suite: str
    operation: str
    name: str

    @property
    def case(self) -> str:
        return f"{self.operation}/{self.name}"


class Timing(NamedTuple):
    name: str
    seconds: float
    spread: float
    label: str


@dataclass
class Row:
    """One case on one backend."""

    key: Key
    own: Timing
    bytes: float
    noise: float
    targets: dict[str, float]
    peers: list[Timing] = field(default_factory=list)
    limits: list[Timing] = field(default_factory=list)
    candidates: list[Timing] = field(default_factory=list)
    has_step: bool = False
    shares: dict[str, float] = field(default_factory=dict)  # By heading.

    @property
    def limit(self) -> Optional[Timing]:
        best = min(self.limits, key=attrgetter("seconds"), default=None)
        return best if best and best.seconds <= MOST_SHARE * self.own.seconds else None

    @property
    def best_peer(self) -> Optional[Timing]:
        # KokkosBlas::fill only wraps deep_copy.
        peers = (peer for peer in self.peers if peer.name != "KokkosBlas::fill")
        return min(peers, key=attrgetter("seconds"), default=None)

    @property
    def is_loss(self) -> bool:
        return (self.speedup(self.best_peer) or 1) < 1 - self.noise

    def peer(self, name: str) -> Optional[Timing]:
        return next((peer for peer in self.peers if peer.name == name), None)

    def speedup(self, other: Optional[Timing]) -> Optional[float]:
        return other.seconds / self.own.seconds if other else None

    def gigabytes_per_second(self, timing: Timing) -> float:
        return self.bytes / timing.seconds / 1e9


@dataclass
class Run:
    context: dict[str, Any]
    rows: dict[Key, Row] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    # For each backend, the compiler and the peers' versions. Joined runs may differ in these.
    software: dict[str, list[str]] = field(default_factory=dict)

    @property
    def backends(self) -> list[str]:
        return list(dict.fromkeys(key.backend for key in self.rows))

    def select(self, backend: str, *suites: str) -> list[Row]:
        return [row for key, row in self.rows.items()
                if key.backend == backend and key.suite in suites]


def _number(entry: dict[str, Any], name: str, least: float = 1e-30) -> float:
    value = entry[name]
    if type(value) not in (int, float) or not least <= value <= 1e30:
        raise ValueError(f"its '{name}' is {value!r}")
    return float(value)


def _add(run: Run, entry: dict[str, Any], others: list[tuple[Key, Timing]]) -> None:
    if entry["run_type"] != "iteration":
        raise ValueError(f"its 'run_type' is {entry['run_type']!r}, not 'iteration'")
    backend, suite, operation, case, name = entry["name"].split("/")[:5]
    key = Key(backend, suite, operation, case)
    if entry.get("error_occurred"):
        run.failures.append(f"{name} on {backend}, {key.case}: {entry['error_message']}")
        return
    seconds = _number(entry, "real_time") * SECONDS_PER_UNIT[entry["time_unit"]]
    timing = Timing(name, seconds, _number(entry, "spread", least=0), str(entry["label"]))
    if name != OWN:
        others.append((key, timing))
        return
    if key in run.rows:
        raise ValueError("it appears twice")
    noise = GPU_NOISE if run.context[f"threads:{backend}"] == "GPU" else CPU_NOISE
    targets = {counter.removeprefix("target:"): _number(entry, counter)
               for counter in entry if counter.startswith("target:")}
    run.rows[key] = Row(key, timing, _number(entry, "bytes"), noise, targets,
                        has_step="has_step" in entry)
    run.rows[key].shares = {heading: _number(entry, counter, least=0)
                            for counter, heading in SHARES.items() if counter in entry}


def _median_repetitions(entries: list[Any]) -> list[tuple[int, Any]]:
    """The numbered entries, with only the median one for a measurement that was repeated."""
    groups: dict[Any, list[tuple[int, Any]]] = {}
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {}
        if "aggregate_name" in fields:
            continue
        is_repeated = (fields.get("repetitions", 1) != 1 and not fields.get("error_occurred")
                       and type(fields.get("real_time")) in (int, float))
        groups.setdefault(str(fields.get("name")) if is_repeated else number, []).append(
            (number, entry))
    for group in groups.values():
        if len(group) > 1:
            group.sort(key=lambda numbered: float(numbered[1]["real_time"]))
    return [group[len(group) // 2] for group in groups.values()]


def parse(document: Any) -> Run:
    """Raises ValueError, saying what is wrong."""
    context = document.get("context") if isinstance(document, dict) else None
    if not isinstance(context, dict) or "stridefill_format" not in context:
        raise ValueError("it has no context.stridefill_format")
    if context["stridefill_format"] != FORMAT:
        raise ValueError(f"it has format {context['stridefill_format']!r}, "
                         f"and this program reads format {FORMAT!r}")
    if not isinstance(document.get("benchmarks"), list):
        raise ValueError("it has no list of benchmarks")

    run = Run(context, failures=[str(context["stopped"])] if "stopped" in context else [])
    others: list[tuple[Key, Timing]] = []
    for number, entry in _median_repetitions(document["benchmarks"]):
        try:
            _add(run, entry, others)
        except KeyError as error:
            raise ValueError(f"benchmark {number}: {error} is missing or unknown") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise ValueError(f"benchmark {number}: {error}") from error
    versions = [f"{name}{context[key]}" for key, name in SOFTWARE.items() if key in context]
    run.software = dict.fromkeys(run.backends, versions)
    for key, timing in others:
        if row := run.rows.get(key):
            role = timing.name.partition(": ")[0]
            {"limit": row.limits, "policy": row.candidates}.get(role, row.peers).append(timing)
    return run


def load(path: Path) -> Run:
    try:
        return parse(json.loads(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} cannot be read as a saved run: {error}") from error
