; licm adds a call of llvm.smin, which is gone again before any dump of the module declares it.
define void @count(i32 %lo, i32 %hi) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %a = icmp slt i32 %i, %lo
  %b = icmp slt i32 %i, %hi
  %both = and i1 %a, %b
  br i1 %both, label %loop, label %done
done:
  ret void
}
