; Passes: globaldce, or cgscc(inline)
; Expect: LLVM edits the node that names a function when it deletes the function. The edit belongs to the
;   step that removes @unused (globaldce) or that leaves @callee dead (inline).

define internal i32 @callee(i32 %x) {
  ret i32 %x
}

define internal void @unused() {
  ret void
}

define i32 @caller(i32 %x) {
  %r = call i32 @callee(i32 %x)
  ret i32 %r, !note !1
}

define void @bystander() {
  ret void, !note !0
}

!0 = !{ptr @callee}
!1 = !{ptr @unused, i32 1}
