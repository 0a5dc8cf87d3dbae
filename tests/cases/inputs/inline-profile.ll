; Passes: default<O2>
; Expect: the inline step on @outer lowers the entry count of @inner from 100 to 40.

define i32 @inner(i32 %a) !prof !0 {
  ret i32 %a
}
define i32 @outer(i32 %a) !prof !1 {
  %r = call i32 @inner(i32 %a)
  ret i32 %r
}
!0 = !{!"function_entry_count", i64 100}
!1 = !{!"function_entry_count", i64 60}
!llvm.module.flags = !{!2}
!2 = !{i32 1, !"ProfileSummary", !3}
!3 = !{!4, !5, !6, !7, !8, !9, !10, !11}
!4 = !{!"ProfileFormat", !"InstrProf"}
!5 = !{!"TotalCount", i64 160}
!6 = !{!"MaxCount", i64 100}
!7 = !{!"MaxInternalCount", i64 1}
!8 = !{!"MaxFunctionCount", i64 100}
!9 = !{!"NumCounts", i64 2}
!10 = !{!"NumFunctions", i64 2}
!11 = !{!"DetailedSummary", !12}
!12 = !{!13}
!13 = !{i32 999999, i64 1, i32 2}
