"""Checks exported kernels on an NVIDIA GPU: their values, and their times against the same source as CUDA.

    compare.py FOLDER

FOLDER is what `tests/bench/run gpu` prepares, and may have been copied from another machine. It holds the program
`dispatch`, semantics.KERNEL.spv, and VARIANT.KERNEL.spv for kernels.cl. Needs NumPy, CuPy and the Vulkan loader.
"""
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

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


def dispatch(module, buffers, groups=(1, 1), constants=(), pushed=b""):
    """Returns the last buffer after one run, the best time in milliseconds, and the device's name."""
    with tempfile.TemporaryDirectory() as scratch:
        files = [f"{scratch}/{id(buffer)}" for buffer in buffers]
        for file, buffer in zip(files, buffers):
            buffer.tofile(file)
        np.array(constants, np.uint32).tofile(f"{scratch}/constants")
        Path(scratch, "pushed").write_bytes(pushed)
        command = [module.parent / "dispatch", module, module.name.split(".")[1], *map(str, groups),
                   f"{scratch}/constants", f"{scratch}/pushed", *files]
        time, device = subprocess.check_output(command, text=True, timeout=120).strip().split(None, 1)
        return np.fromfile(files[-1] + ".out", buffers[-1].dtype), float(time), device


def check_values(folder):
    """Runs tests/cases/gpu/semantics.cl. Yields whether each kernel gives what OpenCL C says."""
    def check(name, wanted, *launch, tolerance=0, **options):
        got = dispatch(folder / f"semantics.{name}.spv", *launch, **options)[0]
        wanted = np.asarray(wanted, got.dtype)
        is_right = np.allclose(got, wanted, tolerance, 0, equal_nan=True) and \
            np.array_equal(np.signbit(got[got == 0]), np.signbit(wanted[got == 0]))
        print(f"{name:10}", "right" if is_right else f"WRONG: {got}, not {wanted}", flush=True)
        return is_right

    floats = lambda *values: np.array(values, np.float32)
    ids = np.arange(1 << 16, dtype=np.int32)
    mirrored, wide = ids ^ 255, {"groups": (256, 1), "constants": (256, 1, 1, 256, 256)}
    twice = np.array([5, 0], np.int32)
    yield check("kahan", [16778216], [floats(16777216, *[1] * 1000), floats(0)], pushed=struct.pack("i", 1001))
    yield check("special", [np.nan, np.nan, 0, 1], [floats(np.inf, -0.0), floats(9, 9, 9, 9)])
    yield check("maths", [0, 0, 0.099999987, 1, 5e20, np.nan],
                [floats(0, 1, 0.1, 1e10, 3, 3e20, 4e20, np.nan), floats(*[9] * 6)], tolerance=4e-7)
    yield check("wide", [8, 9, 7, 0] * 2, [np.zeros(8, np.int32)], (2, 1), pushed=struct.pack("iQ", 7, 9 << 32 | 8))
    yield check("narrow", [199], [floats(0)], pushed=struct.pack("Bhf", 200, -2, 0.5))
    yield check("bytes", 255 - ids % 256, [ids.astype(np.uint8), np.zeros(len(ids), np.uint8)], **wide)
    yield check("exchange", mirrored + 1, [np.ones_like(ids), np.zeros_like(ids)], **wide)
    yield check("aliased", [6, 6], [twice, twice])
    yield check("reverse", mirrored, [ids], **wide)
    total = np.zeros(2, np.int32)
    yield check("count", [0, 1024], [floats(0), total], (4, 1), (256, 1, 1))


def check_times(folder):
    """Yields whether each export of kernels.cl agrees with CUDA and, if it has a target, meets it."""
    import cupy

    source = (Path(__file__).parent / "kernels.cl").read_text().replace("global ", "")
    cuda = cupy.RawModule(code=AS_CUDA + source)
    random, size, side = np.random.default_rng(1), 1 << 24, 2048
    floats = lambda count: random.random(count, dtype=np.float32)
    ints = lambda count: random.integers(0, 100000, count, dtype=np.int32)
    line, square = ((size // 256, 1), (256, 1)), ((side // 16, side // 16), (16, 16))
    # The launch, the buffers, the other arguments, and the largest difference that rounding can explain.
    cases = {
        "saxpy": (line, [floats(size), floats(size)], [np.float32(2)], 3e-7),
        "invert": (line, [ints(size).astype(np.uint8), np.zeros(size, np.uint8)], [], 0),
        "reduce": (line, [ints(size), np.zeros(size // 256, np.int32)], [], 0),
        "tiled": (square, [floats(side * side) for _ in range(3)], [np.int32(side)], 4e-3),
        "collatz": (line, [ints(size), ints(size)], [np.int32(300)], 0),
        "histogram": (line, [ints(size), np.zeros(4096, np.int32)], [], 0),
        "wave": (line, [floats(size), floats(size)], [], 4e-7),
    }
    for name, ((groups, group), buffers, scalars, tolerance) in cases.items():
        on_device = [cupy.asarray(buffer) for buffer in buffers]
        launch = lambda: cuda.get_function(name)(groups, group, (*on_device, *scalars))
        launch()
        wanted, times = on_device[-1].get(), []
        for _ in range(20):
            start, end = cupy.cuda.Event(), cupy.cuda.Event()
            launch()
            start.record()
            launch()
            end.record()
            end.synchronize()
            times.append(cupy.cuda.get_elapsed_time(start, end))
        for module in sorted(folder.glob(f"*.{name}.spv")):
            got, time, device = dispatch(module, buffers, groups, (*group, 1), b"".join(map(np.generic.tobytes, scalars)))
            error, ratio = np.abs(got.astype(float) - wanted).max(), time / min(times)
            verdict = "WRONG" if not error <= tolerance else "SLOW" if ratio > TARGET and name != "wave" else ""
            print(f"{module.stem:20} difference {error:8.3g} {time:8.3f} ms, CUDA {min(times):8.3f} ms, "
                  f"ratio {ratio:5.2f} on {device} {verdict}", flush=True)
            yield not verdict


if __name__ == "__main__":
    exported = Path(sys.argv[1]).resolve()
    sys.exit(0 if all([*check_values(exported), *check_times(exported)]) else 1)
