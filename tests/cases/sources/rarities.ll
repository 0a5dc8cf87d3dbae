; Forms that clang seldom writes: unnamed types and globals, aliases, bundles, a name that a type shares.

target triple = "x86_64-unknown-linux-gnu"

module asm "first: nop"
module asm "  .ascii \22@table\22"

%0 = type { i32, %1 }
%1 = type { i8, [3 x i8] }
%pair = type { i32, i32 }

$shared = comdat any
$only = comdat nodeduplicate

@0 = private constant [4 x i8] c"@%!\22"
@1 = private global %0 zeroinitializer
@2 = private global i32 7
@table = global [2 x ptr] [ptr getelementptr (i8, ptr @0, i64 1), ptr @1], section "a @b", align 16, !note !1 #0
@"with$dollar" = thread_local(initialexec) addrspace(3) global i32 0, comdat($shared)
@only = global i32 1, comdat, code_model "large", no_sanitize_address
@other = alias i32, ptr @table
@chosen = ifunc i32 (), ptr @choose

declare !note !1 void @use(...) "quoted"="#-1 <0x1> @table"

define ptr @choose() comdat($shared) gc "shadow-stack" prefix i32 1 {
  ret ptr null
}

define i32 @mix(ptr %pair, <4 x i32> %v, i32 %n) !note !2 {
  %slot = alloca %0, i32 %n, align 8
  %whole = load %pair, ptr %pair, align 4
  %a = extractvalue %pair %whole, 1
  %again = insertvalue %pair %whole, i32 %a, 0
  %1 = shufflevector <4 x i32> %v, <4 x i32> %v, <4 x i32> <i32 3, i32 poison, i32 5, i32 0>
  %2 = cmpxchg weak volatile ptr %pair, i32 %a, i32 %n syncscope("singlethread") acq_rel monotonic
  %3 = atomicrmw umax ptr @1, i32 %a release
  fence syncscope("singlethread") acquire
  %4 = add i32 %n, 0
  call void (...) @use(ptr getelementptr (i8, ptr @1, i64 4), ptr @0, ptr %slot, %pair %again, <4 x i32> %1) [ "deopt"(i32 %4) ]
  call void asm sideeffect "mov %0, %eax # @table", "r"(i32 %4)
  ret i32 %4, !note !2
}

declare void @llvm.marker(metadata)

define void @marked(i32 %a, i32) {
  call void @llvm.marker(metadata i32 %a)
  call void @llvm.marker(metadata i32 %0)
  call void @llvm.marker(metadata ptr @2)
  call void @llvm.marker(metadata !1), !odd\20kind !1
  ret void
}

!named = !{!1}
!\31st\20name = !{!2}

attributes #0 = { "bss-section"="x" }

!1 = !{!"text", ptr @table, null, i64 3}
!2 = distinct !{!2, !1}
