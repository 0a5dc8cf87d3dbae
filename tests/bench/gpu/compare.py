"""Checks exported kernels on an NVIDIA GPU: their values, and their times against the same source as CUDA.

    compare.py FOLDER

FOLDER is what `tests/bench/run gpu` prepares, and may have been copied from another machine. It holds vulkan-runner,
semantics.KERNEL.spv, and VARIANT.KERNEL.spv for kernels.cl. Needs NumPy, CuPy and the Vulkan loader.
"""

import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cupy  # type: ignore[import-not-found]
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

TARGET = 1.25
AS_CUDA = """
#define kernel extern "C" __global__
#define local __shared__
#define GROUP(x, y)
#define barrier(x) __syncthreads()
#define atomic_add atomicAdd
#define get_local_id(d) (d ? threadIdx.y : threadIdx.x)
#define get_group_id(d) (d ? blockIdx.y : blockIdx.x)
#define get_global_id(d) (d ? blockIdx.y * blockDim.y + threadIdx.y : blockIdx.x * blockDim.x + threadIdx.x)
typedef unsigned char uchar;
typedef unsigned uint;
"""


@dataclass
class Launch:
    buffers: Sequence[Array]  # One array that stands twice is one buffer.
    groups: tuple[int, int] = (1, 1)
    constants: Sequence[int] = ()  # By id. The first three are the workgroup size.
    pushed: bytes = b""


def dispatch(module: Path, launch: Launch) -> tuple[Array, float, str]:
    """Returns the last buffer after one run, the best time in milliseconds, and the device's name."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [f"{scratch}/{id(buffer)}" for buffer in launch.buffers]
        for file, buffer in zip(files, launch.buffers, strict=True):
            buffer.tofile(file)
        Path(scratch, "pushed").write_bytes(launch.pushed)
        constants = ",".join(f"{number}={value}" for number, value in enumerate(launch.constants))
        command = [str(module.parent / "vulkan-runner"), "--time", str(module), module.name.split(".")[1]]
        command += [*map(str, launch.groups), "1", constants, f"{scratch}/pushed", *files]
        printed = subprocess.check_output(command, text=True, timeout=120, env={**os.environ, "IRSCOPE_TEST_GPU": "1"})
        time, device = printed.strip().split(None, 1)
        return np.fromfile(files[-1], launch.buffers[-1].dtype), float(time), device


def floats(*values: float) -> Array:
    return np.array(values, np.float32)


def check_values(folder: Path) -> Iterator[bool]:
    """Runs tests/cases/gpu/semantics.cl. Yields whether each kernel gives what OpenCL C says."""

    def check(name: str, expected: ArrayLike, launch: Launch, tolerance: float = 0) -> bool:
        got = dispatch(folder / f"semantics.{name}.spv", launch)[0]
        wanted = np.asarray(expected, got.dtype)
        signs_agree = np.array_equal(np.signbit(got[got == 0]), np.signbit(wanted[got == 0]))
        is_right = np.allclose(got, wanted, tolerance, 0, equal_nan=True) and signs_agree
        print(f"{name:10}", "right" if is_right else f"WRONG: {got}, not {wanted}", flush=True)
        return is_right

    def wide(*buffers: Array) -> Launch:
        return Launch(buffers, (256, 1), (256, 1, 1, 256, 256))

    ids = np.arange(1 << 16, dtype=np.int32)
    twice = np.array([5, 0], np.int32)
    terms = floats(16777216, *[1] * 1000)
    edges = floats(0, 1, 0.1, 1e10, 3, 3e20, 4e20, np.nan)
    yield check("kahan", [16778216], Launch([terms, floats(0)], pushed=struct.pack("i", 1001)))
    yield check("special", [np.nan, np.nan, 0, 1], Launch([floats(np.inf, -0.0), floats(9, 9, 9, 9)]))
    yield check("maths", [0, 0, 0.099999987, 1, 5e20, np.nan], Launch([edges, floats(*[9] * 6)]), 4e-7)
    yield check(
        "wide", [8, 9, 7, 0] * 2, Launch([np.zeros(8, np.int32)], (2, 1), (), struct.pack("iQ", 7, 9 << 32 | 8))
    )
    yield check("narrow", [199], Launch([floats(0)], pushed=struct.pack("Bhf", 200, -2, 0.5)))
    yield check("bytes", 255 - ids % 256, wide(ids.astype(np.uint8), np.zeros(len(ids), np.uint8)))
    yield check("exchange", (ids ^ 255) + 1, wide(np.ones_like(ids), np.zeros_like(ids)))
    yield check("aliased", [6, 6], Launch([twice, twice]))
    yield check("reverse", ids ^ 255, wide(ids))
    yield check("count", [0, 1024], Launch([floats(0), np.zeros(2, np.int32)], (4, 1), (256, 1, 1)))


def run_as_cuda(kernel: Any, launch: Launch, scalars: Sequence[np.generic]) -> tuple[Array, float]:
    """Returns the last buffer after one run, and the best time of 20 more in milliseconds."""
    buffers = [cupy.asarray(buffer) for buffer in launch.buffers]
    arguments = launch.groups, tuple(launch.constants), (*buffers, *scalars)
    kernel(*arguments)
    result, times = buffers[-1].get(), []
    for _ in range(20):
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        kernel(*arguments)  # It keeps the GPU busy, so that the time to launch is not measured.
        start.record()
        kernel(*arguments)
        end.record()
        end.synchronize()
        times.append(cupy.cuda.get_elapsed_time(start, end))
    return result, min(times)


def check_times(folder: Path) -> Iterator[bool]:
    """Yields whether each export of kernels.cl agrees with CUDA and, if it has a target, meets it."""
    source = (Path(__file__).parent / "kernels.cl").read_text().replace("global ", "")
    cuda = cupy.RawModule(code=AS_CUDA + source)
    random, size, side = np.random.default_rng(1), 1 << 24, 2048

    def reals(count: int = size) -> Array:
        return random.random(count, dtype=np.float32)

    def ints() -> Array:
        return random.integers(0, 100000, size, dtype=np.int32)

    def line(*buffers: Array) -> Launch:
        return Launch(buffers, (size // 256, 1), (256, 1, 1))

    square = Launch([reals(side * side) for _ in range(3)], (side // 16, side // 16), (16, 16, 1))
    # Each has its launch, its other arguments, and the largest difference that rounding can explain.
    cases: dict[str, tuple[Launch, list[np.generic], float]] = {
        "saxpy": (line(reals(), reals()), [np.float32(2)], 3e-7),
        "invert": (line(ints().astype(np.uint8), np.zeros(size, np.uint8)), [], 0),
        "reduce": (line(ints(), np.zeros(size // 256, np.int32)), [], 0),
        "tiled": (square, [np.int32(side)], 4e-3),
        "collatz": (line(ints(), ints()), [np.int32(300)], 0),
        "histogram": (line(ints(), np.zeros(4096, np.int32)), [], 0),
        "wave": (line(reals(), reals()), [], 4e-7),
    }
    for name, (launch, scalars, tolerance) in cases.items():
        launch.pushed = b"".join(scalar.tobytes() for scalar in scalars)
        wanted, cuda_time = run_as_cuda(cuda.get_function(name), launch, scalars)
        for module in sorted(folder.glob(f"*.{name}.spv")):
            got, time, device = dispatch(module, launch)
            error, ratio = np.abs(got.astype(float) - wanted).max(), time / cuda_time
            verdict = "WRONG" if not error <= tolerance else "SLOW" if ratio > TARGET and name != "wave" else ""
            print(
                f"{module.stem:20} difference {error:8.3g} {time:8.3f} ms, CUDA {cuda_time:8.3f} ms, "
                f"ratio {ratio:5.2f} on {device} {verdict}",
                flush=True,
            )
            yield not verdict


if __name__ == "__main__":
    exported = Path(sys.argv[1]).resolve()
    sys.exit(0 if all([*check_values(exported), *check_times(exported)]) else 1)
