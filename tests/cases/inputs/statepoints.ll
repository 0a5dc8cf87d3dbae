; Passes: rewrite-statepoints-for-gc
; Expect: each gc.relocate has LLVM's comment that names its base and derived pointers.

declare void @collect()

define i64 @read(ptr addrspace(1) %base) gc "statepoint-example" {
  %field = getelementptr i8, ptr addrspace(1) %base, i64 8
  call void @collect()
  %a = load i64, ptr addrspace(1) %field
  call void @collect()
  %b = load i64, ptr addrspace(1) %base
  %sum = add i64 %a, %b
  ret i64 %sum
}
