; Passes: cgscc(openmp-opt-cgscc)
; Expect: the step on @other gives the declaration its attributes, although @other does not call it.

declare i32 @omp_get_thread_num()
define void @other() {
  ret void
}
define i32 @user() {
  call void @other()
  %n = call i32 @omp_get_thread_num()
  ret i32 %n
}
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
