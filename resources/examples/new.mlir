// Edit me. The result follows. The preset "Lower to LLVM" goes on to LLVM IR.
func.func @scale(%values: memref<64xf32>, %factor: f32) {
  affine.for %i = 0 to 64 {
    %value = affine.load %values[%i] : memref<64xf32>
    %one = arith.constant 1.0 : f32
    %same = arith.mulf %value, %one : f32
    %scaled = arith.mulf %same, %factor : f32
    affine.store %scaled, %values[%i] : memref<64xf32>
  }
  return
}
