; Pipeline: legalize-vectors
;
; SPIR-V has no vectors of five or six elements. The six are only another view of three wider ones, so the
; extraction can read those. The five have to be split.

target triple = "spirv64-unknown-unknown"

define spir_kernel void @lanes(ptr addrspace(1) %wide, ptr addrspace(1) %five) {
entry:
  %longs = load <3 x i64>, ptr addrspace(1) %wide
  %ints = bitcast <3 x i64> %longs to <6 x i32>
  %last = extractelement <6 x i32> %ints, i32 5
  %old = load <5 x i32>, ptr addrspace(1) %five
  %new = insertelement <5 x i32> %old, i32 %last, i32 0
  %squared = mul <5 x i32> %new, %new
  store <5 x i32> %squared, ptr addrspace(1) %five
  ret void
}
