; A spin lock. Run function(block-layout) and watch %critical and %unlock.
;
; On a SIMD GPU the lane that wins the lock leaves the loop and waits until the others have left it too.
; They never will: they spin until the winner reaches %unlock, further down. The pass moves both blocks
; up into the loop, above %retry, so that the winner unlocks before the others try again.

define void @increment(ptr %lock, ptr %counter) {
entry:
  br label %poll

poll:
  %state = load atomic i32, ptr %lock acquire, align 4
  %free = icmp eq i32 %state, 0
  br i1 %free, label %grab, label %retry

grab:
  %attempt = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic, align 4
  %won = extractvalue { i32, i1 } %attempt, 1
  br i1 %won, label %critical, label %retry

retry:
  br label %poll

critical:
  %old = load i32, ptr %counter, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %counter, align 4
  br label %unlock

unlock:
  store atomic i32 0, ptr %lock release, align 4
  br label %done

done:
  ret void
}
