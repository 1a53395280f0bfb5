"""PyTorch as a peer: the cases of a run on tensors of the same layouts, checked and then timed."""

import time
from statistics import median
from typing import Any, Callable, Optional

import torch

from .bench import Progress

Call = Callable[[], object]

# Moving bits needs no unsigned type, and PyTorch has few kernels for those.
TYPES = {"u8": torch.uint8, "i8": torch.int8, "u16": torch.int16, "i16": torch.int16,
         "u32": torch.int32, "i32": torch.int32, "u64": torch.int64, "i64": torch.int64,
         "f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}
# Run length, and the chance that a run is selected.
MASKS = {"random": (1, 0.5), "runs": (1000, 0.5), "sparse": (1, 0.01), "thirty": (1, 0.3)}
PERIOD = 4_001_000
BACKGROUND = 101
VALUE = 7
LEAST_SAMPLE_SECONDS = 1e-3
# As in stridefill-bench: more samples of a call that is this long would only cost time.
LONG_CALL_SECONDS = 0.1
COPIES = ("copy", "pack", "unpack", "upload", "download")
INDEXED = ("fill_indexed", "gather", "scatter")
# Kokkos puts this header before a View's data. The same kernel can take a fifth longer on short
# rows that start so far into a block of 256 bytes, so both sides must have the same addresses.
VIEW_HEADER_BYTES = 128


def _periodic(pattern: Any, count: int) -> Any:
    """A new tensor that repeats `pattern`. On a GPU it starts where a Kokkos View would."""
    lead = VIEW_HEADER_BYTES // pattern.element_size() if pattern.is_cuda else 0
    return pattern.repeat(-(-(lead + count) // len(pattern)))[lead:lead + count]


class Operands:
    """A case's tensors. Each has a last axis of channels, if the case has several."""

    def __init__(self, case: dict[str, Any], operation: str, device: str) -> None:
        self.case = case
        self.device = "cpu" if operation == "upload" else device  # Of the inputs.
        self.dtype = TYPES[case["type"]]
        self.channels: int = case["channels"]
        zeros = torch.zeros(4096, dtype=self.dtype,
                            device="cpu" if operation == "download" else device)
        self.parent = _periodic(zeros, case["allocated"] * self.channels)
        self.dst = self._view(self.parent, case["operands"][0], self.channels)
        self.value = (VALUE + torch.arange(self.channels, device=device)).to(self.dtype)

    def _view(self, storage: Any, layout: dict[str, Any], channels: int) -> Any:
        """PyTorch has no negative strides, so those axes are turned."""
        extents, strides = layout["extents"], layout["strides"]
        offset = layout["offset"] + sum((extent - 1) * stride
                                        for extent, stride in zip(extents, strides) if stride < 0)
        strides = [abs(stride) * channels for stride in strides]
        if self.channels > 1:
            extents, strides = extents + [channels], strides + [1]
        return storage.as_strided(extents, strides, storage.storage_offset() + offset * channels)

    def _input(self, index: int, pattern: Any, channels: int) -> Any:
        layout = self.case["operands"][index]
        count = 1 + layout["offset"] + sum(
            max(0, (extent - 1) * stride)
            for extent, stride in zip(layout["extents"], layout["strides"]))
        return self._view(_periodic(pattern, count * channels), layout, channels)

    def mask(self) -> Any:
        length, chance = MASKS[self.case["mask"]]
        runs = torch.rand(PERIOD // length, device=self.device) < chance
        return self._input(1, runs.repeat_interleave(length), 1)

    def source(self) -> Any:
        pattern = torch.randint(BACKGROUND, (PERIOD,), device=self.device).to(self.dtype)
        return self._input(2, pattern, self.channels)

    def indices(self) -> Any:
        """One run of rows out of each group, as stridefill-bench has."""
        count, run = self.case["operands"][1]["extents"][0], self.case["index_run"]
        group = run * self.case["rows_per_index"]
        firsts = group * torch.arange(count // run, device=self.device)
        firsts += torch.randint(group - run + 1, (count // run,), device=self.device)
        rows = (firsts[:, None] + torch.arange(run, device=self.device)).flatten()
        if not self.case["shuffled"]:
            return rows
        windows = torch.arange(count, device=self.device) // (self.case["shuffle_window"] or count)
        keys = windows + torch.rand(count, dtype=torch.float64, device=self.device)
        return rows[keys.argsort()]

    def check(self, call: Call, selected: Optional[Any], expected: Any) -> None:
        """The selected elements hold `expected`, and nothing else has changed."""
        self.parent.fill_(BACKGROUND)
        call()
        right = self.dst == expected.to(self.dst.device)
        wanted = self.dst.numel()
        if selected is not None:
            right &= selected
            wanted = int(torch.count_nonzero(selected.expand_as(right)))
        changed = int(torch.count_nonzero(self.parent != BACKGROUND))
        if not int(torch.count_nonzero(right)) == changed == wanted:
            raise RuntimeError("wrong bytes")


def _fill(operands: Operands, operation: str) -> tuple[list[Call], Optional[Any], Any]:
    dst, value = operands.dst, operands.value
    if operation == "masked_fill":
        mask = operands.mask()
        if operands.channels > 1:
            return [lambda: torch.where(mask, value, dst, out=dst)], mask, value
        return [lambda: dst.masked_fill_(mask, VALUE)], mask, value
    if operands.channels > 1:
        return [lambda: dst.copy_(value)], None, value
    return [lambda: dst.fill_(VALUE)], None, value


def _identity(operands: Operands) -> tuple[list[Call], Optional[Any], Any]:
    dst = operands.dst
    rows, columns = dst.shape[-2:]
    eye = torch.eye(rows, columns, dtype=dst.dtype, device=dst.device)
    diagonal = dst.diagonal(dim1=-2, dim2=-1)
    forms: list[Call] = [lambda: (dst.zero_(), diagonal.fill_(1))]
    if dst.dim() > 2:
        forms.append(lambda: dst.copy_(eye))
    return forms, None, eye


def _indexed(operands: Operands, operation: str) -> tuple[list[Call], Optional[Any], Any]:
    dst, rows = operands.dst, operands.indices()
    if operation == "gather":
        source = operands.source()
        return [lambda: torch.index_select(source, 0, rows, out=dst)], None, source[rows]
    selected = torch.zeros([len(dst)] + [1] * (dst.dim() - 1), dtype=torch.bool, device=dst.device)
    selected[rows] = True
    if operation == "scatter":
        source = operands.source()
        expected = torch.zeros_like(dst)
        expected[rows] = source
        return [lambda: dst.index_copy_(0, rows, source),
                lambda: dst.index_put_((rows,), source)], selected, expected
    value = operands.value
    forms: list[Call] = [lambda: dst.index_put_((rows,), value)]
    if operands.channels == 1:
        forms.append(lambda: dst.index_fill_(0, rows, VALUE))
    return forms, selected, value


def _forms(operands: Operands, operation: str) -> tuple[list[Call], Optional[Any], Any]:
    """The ways to write the case, the elements that it selects, and what they are to hold."""
    if operation == "set_identity":
        return _identity(operands)
    if operation in INDEXED:
        return _indexed(operands, operation)
    if operation in COPIES:
        source = operands.source()
        return [lambda: operands.dst.copy_(source)], None, source
    if operation == "masked_copy":
        dst, mask, source = operands.dst, operands.mask(), operands.source()
        return [lambda: torch.where(mask, source, dst, out=dst)], mask, source
    return _fill(operands, operation)


def _time(call: Call, device: str, budget: float) -> tuple[float, float]:
    """The median and the spread, by stridefill-bench's method."""
    calls = 1
    samples: list[float] = []
    while len(samples) < 3 or sum(samples) * calls < budget:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        if device == "cuda":
            torch.cuda.synchronize()
        elapsed = time.perf_counter() - start
        samples.append(elapsed / calls)
        if elapsed < LEAST_SAMPLE_SECONDS:
            calls, samples = calls * 2, []
        elif elapsed > max(budget, LONG_CALL_SECONDS):
            break
    seconds = median(samples)
    return seconds, median(abs(sample / seconds - 1) for sample in samples)


def _measure(case: dict[str, Any], operation: str, device: str) -> dict[str, Any]:
    operands = Operands(case, operation, device)
    forms, selected, expected = _forms(operands, operation)
    timings = []
    for call in forms:
        operands.check(call, selected, expected)
        timings.append(_time(call, device, case["seconds"]))
    seconds, spread = min(timings)
    return {"real_time": seconds * 1e6, "cpu_time": seconds * 1e6, "time_unit": "us",
            "iterations": 1, "spread": spread, "bytes": case["bytes"], "label": case["label"]}


def _applies(case: dict[str, Any]) -> bool:
    backend, suite, operation, _ = case["key"].split("/")
    if backend in ("opencl", "sycl") or suite in ("random", "growth") or case["mask_bytes"] > 1:
        return False
    if backend in ("cuda", "hip") and not torch.cuda.is_available():
        return False
    if operation == "set_identity":
        return case["channels"] == 1 and not case["upper"]
    return operation in ("fill", "masked_fill", "masked_copy", *COPIES, *INDEXED)


def add_to(document: dict[str, Any], cases: list[dict[str, Any]]) -> None:
    """Adds PyTorch's entries to the JSON document of a run of `cases`."""
    document["context"]["pytorch"] = str(torch.__version__)
    torch.manual_seed(1)
    cases = [case for case in cases if _applies(case)]
    progress = Progress(len(cases))
    for case in cases:
        backend, _, operation, _ = case["key"].split("/")
        threads = document["context"][f"threads:{backend}"]
        if threads != "GPU":
            torch.set_num_threads(int(threads))
        name = f"{case['key']}/PyTorch"
        entry: dict[str, Any] = {"name": name, "run_name": name, "run_type": "iteration"}
        try:
            entry.update(_measure(case, operation, "cuda" if threads == "GPU" else "cpu"))
        except RuntimeError as error:
            entry.update(error_occurred=True, error_message=str(error))
        document["benchmarks"].append(entry)
        progress.advance(name)
