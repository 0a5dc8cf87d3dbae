; Passes: strip, or metarenamer
; Expect: @f changes, since the type that it uses has another name.

%pair = type { i32, i32 }
define void @f(ptr) {
  %2 = getelementptr %pair, ptr %0, i32 0, i32 1
  store i32 1, ptr %2
  ret void
}
