"""Drives the C interface on PyTorch tensors, through DLPack and on PyTorch's stream.

    python3 pytorch.py path/to/libstridefill.so [cuda|cpu]

Each call works on a slice or permutation of a tensor, and the whole tensor must then equal what
PyTorch makes of it. For `cuda`, build the shared library on a Kokkos with CUDA or HIP.
"""

import argparse
import ctypes
import itertools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import torch
import torch.utils.dlpack

F64 = 14  # STRIDEFILL_F64


class Array(ctypes.Structure):
    """stridefill_array"""

    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("data", ctypes.c_void_p),
        ("byte_offset", ctypes.c_int64),
        ("element_size", ctypes.c_size_t),
        ("type", ctypes.c_int32),
        ("memory", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("stride_unit", ctypes.c_int32),
        ("extents", ctypes.c_int64 * 8),
        ("strides", ctypes.c_int64 * 8),
        ("has_channels", ctypes.c_int32),
        ("channel_axis", ctypes.c_int32),
        ("inverted", ctypes.c_int32),
        ("has_along", ctypes.c_int32),
        ("along", ctypes.c_int32 * 8),
        ("negated", ctypes.c_int32),
        ("skipping", ctypes.c_int32),
        ("exclusive", ctypes.c_int32),
        ("converted", ctypes.c_int32),
        ("accumulating", ctypes.c_int32),
        ("op", ctypes.c_int32),
        ("read_only", ctypes.c_int32),
        ("has_device", ctypes.c_int32),
        ("device", ctypes.c_int32),
        ("counting_from", ctypes.c_int32),
    ]


class Value(ctypes.Structure):
    """stridefill_value"""

    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("data", ctypes.POINTER(ctypes.c_double)),
        ("element_size", ctypes.c_size_t),
        ("channels", ctypes.c_size_t),
        ("type", ctypes.c_int32),
        ("saturate", ctypes.c_int32),
    ]


capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Queue:
    """Operations on PyTorch's current stream, or on the host."""

    def __init__(self, library: str, device: str) -> None:
        self.library = ctypes.CDLL(library)
        self.library.stridefill_last_error.restype = ctypes.c_char_p
        self.handle = ctypes.c_void_p()
        self.call("initialize")
        if device == "cpu":
            self.call("queue_create", b"host", ctypes.byref(self.handle))
        else:
            stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
            self.call("queue_from_stream", stream, ctypes.byref(self.handle))

    def close(self) -> None:
        self.call("queue_fence", self.handle)
        self.library.stridefill_queue_destroy(self.handle)
        self.call("finalize")

    def call(self, name: str, *arguments: Any) -> None:
        if getattr(self.library, f"stridefill_{name}")(*arguments) != 0:
            raise RuntimeError(self.library.stridefill_last_error().decode())

    def array(self, tensor: torch.Tensor) -> Any:
        # The capsule is never consumed, so it frees its DLManagedTensor itself. That struct begins
        # with the DLTensor.
        capsule = torch.utils.dlpack.to_dlpack(tensor)
        address = ctypes.c_void_p(capsule_pointer(capsule, b"dltensor"))
        array = ctypes.pointer(Array(struct_size=ctypes.sizeof(Array)))
        self.call("array_from_dlpack", address, array)
        return array

    @staticmethod
    def value(number: float) -> Any:
        data = ctypes.pointer(ctypes.c_double(number))
        return ctypes.pointer(Value(struct_size=ctypes.sizeof(Value), data=data, type=F64))

    def fill(self, tensor: torch.Tensor, number: float) -> None:
        self.call("fill", self.handle, self.array(tensor), self.value(number))

    def masked_fill(self, tensor: torch.Tensor, mask: torch.Tensor, number: float) -> None:
        selector = self.array(mask.view(torch.uint8))  # Older PyTorch cannot export bool.
        self.call("masked_fill", self.handle, self.array(tensor), selector, self.value(number))

    def set_identity(self, tensor: torch.Tensor) -> None:
        self.call("set_identity", self.handle, self.array(tensor), None)


DTYPES = [torch.uint8, torch.int16, torch.int64, torch.float16, torch.bfloat16, torch.float32,
          torch.float64, torch.complex64]

VIEWS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "whole": lambda t: t,
    "sliced": lambda t: t[1:, 3:-2, 5::3],
    "permuted": lambda t: t.permute(2, 0, 1),
    "sliced and permuted": lambda t: t[::2, 1:, 7:-1].permute(0, 2, 1),
}


def compare(queue: Queue, device: str) -> Iterator[tuple[str, bool]]:
    """Yields each case's name and whether it agrees. Only the stream orders the two libraries."""
    for dtype, (view_name, view) in itertools.product(DTYPES, VIEWS.items()):
        ours = torch.randint(10, 100, (6, 67, 131), device=device).to(dtype)
        theirs = ours.clone()
        case = f"{dtype}, {view_name}"
        *_, rows, columns = view(ours).shape

        mask = view(torch.randint(0, 2, ours.shape, device=device) == 1)
        queue.masked_fill(view(ours), mask, 3)
        view(theirs).masked_fill_(mask, 3)
        yield f"masked_fill_, {case}", torch.equal(ours, theirs)

        queue.set_identity(view(ours))
        view(theirs).copy_(torch.eye(rows, columns, device=device))
        yield f"eye, {case}", torch.equal(ours, theirs)

        queue.fill(view(ours), 7)
        view(theirs).fill_(7)
        yield f"fill_, {case}", torch.equal(ours, theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks stridefill against PyTorch.")
    parser.add_argument("library", help="the path of libstridefill.so")
    parser.add_argument("device", nargs="?", choices=["cuda", "cpu"], default="cuda")
    arguments = parser.parse_args()

    if arguments.device == "cuda":
        torch.cuda.set_stream(torch.cuda.Stream())
    queue = Queue(arguments.library, arguments.device)
    try:
        results = dict(compare(queue, arguments.device))
    finally:
        queue.close()

    for case, agrees in results.items():
        if not agrees:
            print(f"differs: {case}")
    print(f"{sum(results.values())} of {len(results)} cases agree with PyTorch {torch.__version__}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
