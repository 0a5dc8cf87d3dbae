; Code in the form that lower-allocations leaves: two buffers share a stack slot, and two a pseudostack slot.
declare ptr @irscope_malloc(i64)
declare void @irscope_free(ptr)
declare void @use(ptr)
declare ptr @grow(ptr, i64)

define void @filter(i64 %n, i1 %again) {
entry:
  %slot = alloca [4096 x i8], align 16
  %book = alloca { ptr, i64, i64 }, !irscope.internal !0
  %sum = alloca i32, !irscope.begins !1
  %plain = alloca [10 x i16]
  call void @use(ptr %plain)
  %block = call ptr @irscope_malloc(i64 20012), !irscope.internal !0
  %image = getelementptr i8, ptr %block, i64 0, !irscope.begins !2
  br label %across

across:
  call void @llvm.lifetime.start.p0(ptr %slot), !irscope.begins !3
  call void @use(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot), !irscope.ends !3
  br label %rows

rows:
  %row = call ptr @grow(ptr %book, i64 %n), !irscope.begins !5
  call void @use(ptr %row)
  call void @llvm.donothing(), !irscope.ends !5
  br i1 %again, label %rows, label %down

down:
  call void @llvm.lifetime.start.p0(ptr %slot), !irscope.begins !4
  call void @use(ptr %slot)
  call void @use(ptr %image)
  call void @irscope_free(ptr %image), !irscope.ends !2, !irscope.internal !0
  br label %done

done:
  %column = call ptr @grow(ptr %book, i64 %n), !irscope.begins !6
  call void @use(ptr %column)
  ret void
}

define void @twice(i64 %n, i1 %again) {
entry:
  call void @filter(i64 %n, i1 %again) alwaysinline
  call void @filter(i64 %n, i1 %again) alwaysinline
  ret void
}

!0 = !{}
!1 = distinct !{!"sum", !"register", i64 4, i64 0, i32 -1, !"a scalar"}
!2 = distinct !{!"image", !"heap", i64 20000, i64 12, i32 -1, !"over the stack limit"}
!3 = distinct !{!"blur_x", !"stack", i64 4096, i64 0, i32 0, !"within the stack limit"}
!4 = distinct !{!"<b>blur_y & \22co\22", !"stack", i64 1024, i64 0, i32 0, !"reuses a slot"}
!5 = distinct !{!"row", !"pseudostack", i64 -1, i64 12, i32 1, !"sized at run time"}
!6 = distinct !{!"column", !"pseudostack", i64 -1, i64 12, i32 1, !"sized at run time"}
