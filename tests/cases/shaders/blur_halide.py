"""Writes Halide's IR for a pipeline with three buffers, to the two paths given: serial, and parallel."""

import importlib
import sys

hl = importlib.import_module("halide")

x, y = hl.Var("x"), hl.Var("y")
image = hl.ImageParam(hl.Float(32), 2, "image")
across, down, sharp, result = (hl.Func(name) for name in ("blur_x", "blur_y", "sharp", "result"))
across[x, y] = (image[x, y] + image[x + 1, y] + image[x + 2, y]) / 3
down[x, y] = (across[x, y] + across[x, y + 1] + across[x, y + 2]) / 3
sharp[x, y] = 2 * image[x, y] - down[x, y]
result[x, y] = sharp[x, y] + sharp[x + 1, y]
across.compute_root()
down.compute_root()
sharp.compute_at(result, y).store_in(hl.MemoryType.Stack)
target = hl.Target("x86-64-linux-no_runtime")
result.compile_to_llvm_assembly(sys.argv[1], [image], "sharpen", target)
for stage in (across, down, result):
    stage.parallel(y)
result.compile_to_llvm_assembly(sys.argv[2], [image], "sharpen", target)
