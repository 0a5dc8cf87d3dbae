; With cgscc(inline),function(loop-mssa(licm),loop(loop-unroll-full),instsimplify): %product is inlined,
; %area is hoisted, the loop is unrolled twice, and %same is replaced by %w.

define internal i32 @scale(i32 %x, i32 %by) {
entry:
  %product = mul i32 %x, %by
  ret i32 %product
}

define i32 @story(ptr %out, i32 %w, i32 %h) {
entry:
  %same = or i32 %w, %w
  %zero = sub i32 %h, %h
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %area = xor i32 %w, %h
  %seen = load volatile i32, ptr %out
  %scaled = call i32 @scale(i32 %seen, i32 %area)
  store volatile i32 %scaled, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %exit

exit:
  %"größe <b>" = call i32 @sink(i32 %same, i32 %zero)
  ret i32 %"größe <b>"
}

declare i32 @sink(i32, i32)
