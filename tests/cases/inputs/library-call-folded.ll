; Passes: function(instcombine<no-verify-fixpoint>)
; Expect: the step on @first gives @strlen its attributes, although @first names @strlen neither before nor
;   after the step.

target triple = "x86_64-unknown-linux-gnu"

declare i64 @strlen(ptr)
declare ptr @strchr(ptr, i32)

define i64 @first(ptr %text) {
  %end = call ptr @strchr(ptr %text, i32 0)
  %address = ptrtoint ptr %end to i64
  %zero = sub i64 %address, %address
  ret i64 %zero
}

define i64 @second(ptr %text) {
  %length = call i64 @strlen(ptr %text)
  ret i64 %length
}
