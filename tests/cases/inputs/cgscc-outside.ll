; Passes: attributor-cgscc, with -attributor-allow-shallow-wrappers
; Expect: the step on @leaf wraps it, and @top calls the wrapper from that step on.

define linkonce i32 @leaf() {
  ret i32 7
}
define i32 @top() {
  %r = call i32 @leaf()
  ret i32 %r
}
