; Numbers that passes reuse, and lines that are all alike.
@0 = global i32 0

define i32 @sum(i32 %0) {
  %2 = alloca i32
  store i32 0, ptr %2
  br label %3

3:
  %4 = phi i32 [ 0, %1 ], [ %9, %6 ]
  %5 = icmp slt i32 %4, %0
  br i1 %5, label %6, label %10

6:
  store volatile i32 1, ptr @0
  store volatile i32 1, ptr @0
  %7 = load i32, ptr %2
  %8 = add i32 %7, %4
  store i32 %8, ptr %2
  %9 = add i32 %4, 1
  br label %3

10:
  %11 = load i32, ptr %2
  ret i32 %11
}
