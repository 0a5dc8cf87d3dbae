; Expect: the call ends with ", ...", as LLVM prints a musttail call in a variadic function.

declare void @real(ptr, ...)
define void @thunk(ptr %p, ...) {
  musttail call void (ptr, ...) @real(ptr %p, ...)
  ret void
}
