; Edit me. The result follows.
define i32 @triple(i32 %x) {
entry:
  %twice = add i32 %x, %x
  %sum = add i32 %twice, %x
  ret i32 %sum
}
