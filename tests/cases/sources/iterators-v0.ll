; Iterator code with Rust's v0 symbols: rustc 1.95 --crate-type=lib -O -Cno-prepopulate-passes --emit=llvm-ir -Csymbol-mangling-version=v0
;   pub fn total(values: &[u32]) -> u32 {
;       values.iter().filter(|x| **x % 2 == 0).map(|x| values[*x as usize]).sum()
;   }
source_filename = "iterators.53ec9449411a796f-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_ec595fc0e82ef92fc59bd74f68296eae = private unnamed_addr constant [73 x i8] c"assertion failed: 0 < pointee_size && pointee_size <= isize::MAX as usize", align 1
@alloc_88bfb5085a97a9f03cee2b9c3c42dd08 = private unnamed_addr constant [81 x i8] c"/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ptr/non_null.rs\00", align 1
@alloc_7cb1dd7620319c06f8fe4029f6b4a0d1 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_88bfb5085a97a9f03cee2b9c3c42dd08, [16 x i8] c"P\00\00\00\00\00\00\00\B9\03\00\00 \00\00\00" }>, align 8
@alloc_0a1e1363b92f186bfcd524ce3619cede = private unnamed_addr constant [13 x i8] c"iterators.rs\00", align 1
@alloc_d0a8588241dd92553071074c96a50cde = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_0a1e1363b92f186bfcd524ce3619cede, [16 x i8] c"\0C\00\00\00\00\00\00\00\05\00\00\004\00\00\00" }>, align 8

define internal noundef i32 @_RINvXs2J_NtNtCsgEmfK2I1SDS_4core5slice4iterINtB7_4ItermENtNtNtNtBb_4iter6traits8iterator8Iterator4foldmNCINvNtNtBY_8adapters6filter11filter_foldRmmNCNvCs7cJ1zuyekgd_9iterators5total0NCINvNtB1K_3map8map_foldB2i_mmNCB2n_s_0NCINvXsy_NtBW_5accummNtB3G_3Sum3sumINtB2Z_3MapINtB1I_6FilterBF_B2l_EB3o_EE0E0E0EB2p_(ptr noundef nonnull %self.0, ptr noundef %self.1, i32 noundef %init, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(16) %0) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %1 = alloca [16 x i8], align 8
  %_32 = alloca [1 x i8], align 1
  %_31 = alloca [1 x i8], align 1
  %len = alloca [8 x i8], align 8
  %i = alloca [8 x i8], align 8
  %acc = alloca [4 x i8], align 4
  %_4 = alloca [1 x i8], align 1
  %_0 = alloca [4 x i8], align 4
  %f = alloca [8 x i8], align 8
  store ptr %0, ptr %f, align 8
  call void @llvm.lifetime.start.p0(ptr %_4)
  br label %bb2

bb2:                                              ; preds = %start
  %2 = icmp ne ptr %self.1, null
  call void @llvm.assume(i1 %2)
  %3 = icmp ne ptr %self.0, null
  call void @llvm.assume(i1 %3)
  %4 = icmp ne ptr %self.1, null
  call void @llvm.assume(i1 %4)
  %5 = icmp eq ptr %self.0, %self.1
  %6 = zext i1 %5 to i8
  store i8 %6, ptr %_4, align 1
  br label %bb3

bb3:                                              ; preds = %bb2
  %7 = load i8, ptr %_4, align 1, !range !3, !noundef !4
  %8 = trunc nuw i8 %7 to i1
  br i1 %8, label %bb4, label %bb5

bb5:                                              ; preds = %bb3
  call void @llvm.lifetime.end.p0(ptr %_4)
  call void @llvm.lifetime.start.p0(ptr %acc)
  store i8 0, ptr %_32, align 1
  store i8 1, ptr %_31, align 1
  store i32 %init, ptr %acc, align 4
  store i64 0, ptr %i, align 8
  br label %bb7

bb4:                                              ; preds = %bb3
  store i8 0, ptr %_32, align 1
  store i32 %init, ptr %_0, align 4
  call void @llvm.lifetime.end.p0(ptr %_4)
  br label %bb12

bb7:                                              ; preds = %bb5
  %9 = icmp ne ptr %self.1, null
  call void @llvm.assume(i1 %9)
  %10 = icmp ne ptr %self.1, null
  call void @llvm.assume(i1 %10)
  %11 = icmp ne ptr %self.0, null
  call void @llvm.assume(i1 %11)
  %12 = icmp ne ptr %self.1, null
  call void @llvm.assume(i1 %12)
  br label %bb22

bb22:                                             ; preds = %bb7
  br label %bb23

bb23:                                             ; preds = %bb22
  br label %bb24

bb24:                                             ; preds = %bb23
  %13 = ptrtoint ptr %self.1 to i64
  %14 = ptrtoint ptr %self.0 to i64
  %15 = sub nuw i64 %13, %14
  %16 = udiv exact i64 %15, 4
  store i64 %16, ptr %len, align 8
  br label %bb8

bb25:                                             ; No predecessors!
  invoke void @_RNvNtCsgEmfK2I1SDS_4core9panicking5panic(ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) @alloc_ec595fc0e82ef92fc59bd74f68296eae, i64 noundef 73, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_7cb1dd7620319c06f8fe4029f6b4a0d1) #7
          to label %unreachable unwind label %cleanup

bb16:                                             ; preds = %cleanup
  %17 = load i8, ptr %_31, align 1, !range !3, !noundef !4
  %18 = trunc nuw i8 %17 to i1
  br i1 %18, label %bb15, label %bb13

cleanup:                                          ; preds = %bb8, %bb25
  %19 = landingpad { ptr, i32 }
          cleanup
  %20 = extractvalue { ptr, i32 } %19, 0
  %21 = extractvalue { ptr, i32 } %19, 1
  call void @llvm.lifetime.start.p0(ptr %1)
  store ptr %20, ptr %1, align 8
  %22 = getelementptr inbounds i8, ptr %1, i64 8
  store i32 %21, ptr %22, align 8
  br label %bb16

unreachable:                                      ; preds = %bb25
  unreachable

bb8:                                              ; preds = %bb11, %bb24
  store i8 0, ptr %_31, align 1
  %_21 = load i32, ptr %acc, align 4, !noundef !4
  %count = load i64, ptr %i, align 8, !noundef !4
  %23 = icmp ne ptr %self.0, null
  call void @llvm.assume(i1 %23)
  %_45 = getelementptr inbounds nuw i32, ptr %self.0, i64 %count
  %24 = icmp ne ptr %_45, null
  call void @llvm.assume(i1 %24)
  %25 = icmp ne ptr %_45, null
  call void @llvm.assume(i1 %25)
  %_18 = invoke noundef i32 @_RNCINvNtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filter11filter_foldRmmNCNvCs7cJ1zuyekgd_9iterators5total0NCINvNtB6_3map8map_foldB11_mmNCB16_s_0NCINvXsy_NtNtB8_6traits5accummNtB2o_3Sum3sumINtB1I_3MapINtB4_6FilterINtNtNtBa_5slice4iter4ItermEB14_EB26_EE0E0E0B18_(ptr noalias noundef align 8 dereferenceable(8) %f, i32 noundef %_21, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %_45)
          to label %bb9 unwind label %cleanup

bb9:                                              ; preds = %bb8
  store i32 %_18, ptr %acc, align 4
  br label %bb27

bb27:                                             ; preds = %bb9
  %26 = load i64, ptr %i, align 8, !noundef !4
  %_27 = add nuw i64 %26, 1
  store i64 %_27, ptr %i, align 8
  %_29 = load i64, ptr %i, align 8, !noundef !4
  %_30 = load i64, ptr %len, align 8, !noundef !4
  %_28 = icmp eq i64 %_29, %_30
  br i1 %_28, label %bb10, label %bb11

bb11:                                             ; preds = %bb27
  br label %bb8

bb10:                                             ; preds = %bb27
  %27 = load i32, ptr %acc, align 4, !noundef !4
  store i32 %27, ptr %_0, align 4
  call void @llvm.lifetime.end.p0(ptr %acc)
  br label %bb12

bb12:                                             ; preds = %bb4, %bb10
  %28 = load i32, ptr %_0, align 4, !noundef !4
  ret i32 %28

bb13:                                             ; preds = %bb15, %bb16
  br label %bb18

bb15:                                             ; preds = %bb16
  br label %bb13

bb18:                                             ; preds = %bb13
  %29 = load i8, ptr %_32, align 1, !range !3, !noundef !4
  %30 = trunc nuw i8 %29 to i1
  br i1 %30, label %bb17, label %bb14

bb14:                                             ; preds = %bb17, %bb18
  %31 = load ptr, ptr %1, align 8, !noundef !4
  %32 = getelementptr inbounds i8, ptr %1, i64 8
  %33 = load i32, ptr %32, align 8, !noundef !4
  call void @llvm.lifetime.end.p0(ptr %1)
  %34 = insertvalue { ptr, i32 } poison, ptr %31, 0
  %35 = insertvalue { ptr, i32 } %34, i32 %33, 1
  resume { ptr, i32 } %35

bb17:                                             ; preds = %bb18
  br label %bb14

bb1:                                              ; No predecessors!
  unreachable

bb6:                                              ; No predecessors!
  unreachable

bb20:                                             ; No predecessors!
  unreachable

bb21:                                             ; No predecessors!
  unreachable

bb26:                                             ; No predecessors!
  unreachable
}

define internal noundef i32 @_RNCINvNtNtNtCsgEmfK2I1SDS_4core4iter8adapters3map8map_foldRmmmNCNvCs7cJ1zuyekgd_9iterators5totals_0NCINvXsy_NtNtB8_6traits5accummNtB1I_3Sum3sumINtB4_3MapINtNtB6_6filter6FilterINtNtNtBa_5slice4iter4ItermENCB10_0EBY_EE0E0B12_(ptr noalias noundef align 8 dereferenceable(8) %_1, i32 noundef %acc, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %elt) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %0 = alloca [16 x i8], align 8
  %_10 = alloca [1 x i8], align 1
  %_4 = getelementptr inbounds i8, ptr %_1, i64 8
  store i8 1, ptr %_10, align 1
  %_7 = invoke noundef i32 @_RNCNvCs7cJ1zuyekgd_9iterators5totals_0B3_(ptr noalias noundef align 8 dereferenceable(8) %_1, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %elt)
          to label %bb1 unwind label %cleanup

bb5:                                              ; preds = %cleanup
  %1 = load i8, ptr %_10, align 1, !range !3, !noundef !4
  %2 = trunc nuw i8 %1 to i1
  br i1 %2, label %bb4, label %bb3

cleanup:                                          ; preds = %bb1, %start
  %3 = landingpad { ptr, i32 }
          cleanup
  %4 = extractvalue { ptr, i32 } %3, 0
  %5 = extractvalue { ptr, i32 } %3, 1
  call void @llvm.lifetime.start.p0(ptr %0)
  store ptr %4, ptr %0, align 8
  %6 = getelementptr inbounds i8, ptr %0, i64 8
  store i32 %5, ptr %6, align 8
  br label %bb5

bb1:                                              ; preds = %start
  store i8 0, ptr %_10, align 1
  %_0 = invoke noundef i32 @_RNCINvXsy_NtNtNtCsgEmfK2I1SDS_4core4iter6traits5accummNtB8_3Sum3sumINtNtNtBc_8adapters3map3MapINtNtB18_6filter6FilterINtNtNtBe_5slice4iter4ItermENCNvCs7cJ1zuyekgd_9iterators5total0ENCB2l_s_0EE0B2n_(ptr noalias noundef nonnull align 1 %_4, i32 noundef %acc, i32 noundef %_7)
          to label %bb2 unwind label %cleanup

bb2:                                              ; preds = %bb1
  ret i32 %_0

bb3:                                              ; preds = %bb4, %bb5
  %7 = load ptr, ptr %0, align 8, !noundef !4
  %8 = getelementptr inbounds i8, ptr %0, i64 8
  %9 = load i32, ptr %8, align 8, !noundef !4
  call void @llvm.lifetime.end.p0(ptr %0)
  %10 = insertvalue { ptr, i32 } poison, ptr %7, 0
  %11 = insertvalue { ptr, i32 } %10, i32 %9, 1
  resume { ptr, i32 } %11

bb4:                                              ; preds = %bb5
  br label %bb3
}

define internal noundef i32 @_RNCINvNtNtNtCsgEmfK2I1SDS_4core4iter8adapters6filter11filter_foldRmmNCNvCs7cJ1zuyekgd_9iterators5total0NCINvNtB6_3map8map_foldB11_mmNCB16_s_0NCINvXsy_NtNtB8_6traits5accummNtB2o_3Sum3sumINtB1I_3MapINtB4_6FilterINtNtNtBa_5slice4iter4ItermEB14_EB26_EE0E0E0B18_(ptr noalias noundef align 8 dereferenceable(8) %_1, i32 noundef %acc, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %0) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %1 = alloca [16 x i8], align 8
  %_13 = alloca [1 x i8], align 1
  %_12 = alloca [1 x i8], align 1
  %_0 = alloca [4 x i8], align 4
  %item = alloca [8 x i8], align 8
  store ptr %0, ptr %item, align 8
  store i8 1, ptr %_13, align 1
  store i8 1, ptr %_12, align 1
  %_5 = getelementptr inbounds i8, ptr %_1, i64 8
  %_4 = invoke noundef zeroext i1 @_RNCNvCs7cJ1zuyekgd_9iterators5total0B3_(ptr noalias noundef nonnull align 1 %_5, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(8) %item)
          to label %bb1 unwind label %cleanup

bb9:                                              ; preds = %cleanup
  %2 = load i8, ptr %_12, align 1, !range !3, !noundef !4
  %3 = trunc nuw i8 %2 to i1
  br i1 %3, label %bb8, label %bb6

cleanup:                                          ; preds = %bb2, %start
  %4 = landingpad { ptr, i32 }
          cleanup
  %5 = extractvalue { ptr, i32 } %4, 0
  %6 = extractvalue { ptr, i32 } %4, 1
  call void @llvm.lifetime.start.p0(ptr %1)
  store ptr %5, ptr %1, align 8
  %7 = getelementptr inbounds i8, ptr %1, i64 8
  store i32 %6, ptr %7, align 8
  br label %bb9

bb1:                                              ; preds = %start
  br i1 %_4, label %bb2, label %bb4

bb4:                                              ; preds = %bb1
  store i8 0, ptr %_13, align 1
  store i32 %acc, ptr %_0, align 4
  br label %bb5

bb2:                                              ; preds = %bb1
  store i8 0, ptr %_13, align 1
  store i8 0, ptr %_12, align 1
  %_11 = load ptr, ptr %item, align 8, !nonnull !4, !align !5, !noundef !4
  %8 = invoke noundef i32 @_RNCINvNtNtNtCsgEmfK2I1SDS_4core4iter8adapters3map8map_foldRmmmNCNvCs7cJ1zuyekgd_9iterators5totals_0NCINvXsy_NtNtB8_6traits5accummNtB1I_3Sum3sumINtB4_3MapINtNtB6_6filter6FilterINtNtNtBa_5slice4iter4ItermENCB10_0EBY_EE0E0B12_(ptr noalias noundef align 8 dereferenceable(8) %_1, i32 noundef %acc, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %_11)
          to label %bb3 unwind label %cleanup

bb5:                                              ; preds = %bb3, %bb4
  %9 = load i32, ptr %_0, align 4, !noundef !4
  ret i32 %9

bb3:                                              ; preds = %bb2
  store i32 %8, ptr %_0, align 4
  br label %bb5

bb6:                                              ; preds = %bb8, %bb9
  %10 = load i8, ptr %_13, align 1, !range !3, !noundef !4
  %11 = trunc nuw i8 %10 to i1
  br i1 %11, label %bb10, label %bb7

bb8:                                              ; preds = %bb9
  br label %bb6

bb7:                                              ; preds = %bb10, %bb6
  %12 = load ptr, ptr %1, align 8, !noundef !4
  %13 = getelementptr inbounds i8, ptr %1, i64 8
  %14 = load i32, ptr %13, align 8, !noundef !4
  call void @llvm.lifetime.end.p0(ptr %1)
  %15 = insertvalue { ptr, i32 } poison, ptr %12, 0
  %16 = insertvalue { ptr, i32 } %15, i32 %14, 1
  resume { ptr, i32 } %16

bb10:                                             ; preds = %bb6
  br label %bb7
}

define internal noundef i32 @_RNCINvXsy_NtNtNtCsgEmfK2I1SDS_4core4iter6traits5accummNtB8_3Sum3sumINtNtNtBc_8adapters3map3MapINtNtB18_6filter6FilterINtNtNtBe_5slice4iter4ItermENCNvCs7cJ1zuyekgd_9iterators5total0ENCB2l_s_0EE0B2n_(ptr noalias noundef nonnull align 1 %_1, i32 noundef %a, i32 noundef %b) unnamed_addr #0 {
start:
  %_4.0 = add i32 %a, %b
  %_4.1 = icmp ult i32 %_4.0, %a
  ret i32 %_4.0
}

define internal noundef zeroext i1 @_RNCNvCs7cJ1zuyekgd_9iterators5total0B3_(ptr noalias noundef nonnull align 1 %_1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(8) %x) unnamed_addr #0 {
start:
  %_5 = load ptr, ptr %x, align 8, !nonnull !4, !align !5, !noundef !4
  %_4 = load i32, ptr %_5, align 4, !noundef !4
  %_3 = urem i32 %_4, 2
  %_0 = icmp eq i32 %_3, 0
  ret i1 %_0
}

define internal noundef i32 @_RNCNvCs7cJ1zuyekgd_9iterators5totals_0B3_(ptr noalias noundef align 8 dereferenceable(8) %_1, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %x) unnamed_addr #0 {
start:
  %_4 = load i32, ptr %x, align 4, !noundef !4
  %_3 = zext i32 %_4 to i64
  %_7 = load ptr, ptr %_1, align 8, !nonnull !4, !align !6, !noundef !4
  %_8.0 = load ptr, ptr %_7, align 8, !nonnull !4, !align !5, !noundef !4
  %0 = getelementptr inbounds i8, ptr %_7, i64 8
  %_8.1 = load i64, ptr %0, align 8, !noundef !4
  %_6 = icmp ult i64 %_3, %_8.1
  br i1 %_6, label %bb1, label %panic

bb1:                                              ; preds = %start
  %_9 = load ptr, ptr %_1, align 8, !nonnull !4, !align !6, !noundef !4
  %_10.0 = load ptr, ptr %_9, align 8, !nonnull !4, !align !5, !noundef !4
  %1 = getelementptr inbounds i8, ptr %_9, i64 8
  %_10.1 = load i64, ptr %1, align 8, !noundef !4
  %2 = getelementptr inbounds nuw i32, ptr %_10.0, i64 %_3
  %_0 = load i32, ptr %2, align 4, !noundef !4
  ret i32 %_0

panic:                                            ; preds = %start
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_3, i64 noundef %_8.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_d0a8588241dd92553071074c96a50cde) #8
  unreachable
}

define noundef i32 @_RNvCs7cJ1zuyekgd_9iterators5total(ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %0, i64 noundef range(i64 0, 2305843009213693952) %1) unnamed_addr #1 {
start:
  %values = alloca [16 x i8], align 8
  store ptr %0, ptr %values, align 8
  %2 = getelementptr inbounds i8, ptr %values, i64 8
  store i64 %1, ptr %2, align 8
  %3 = load ptr, ptr %values, align 8, !nonnull !4, !align !5, !noundef !4
  %4 = getelementptr inbounds i8, ptr %values, i64 8
  %_5 = load i64, ptr %4, align 8, !noundef !4
  %_11.0 = load ptr, ptr %values, align 8, !nonnull !4, !align !5, !noundef !4
  %5 = getelementptr inbounds i8, ptr %values, i64 8
  %_11.1 = load i64, ptr %5, align 8, !noundef !4
  %6 = icmp ne ptr %_11.0, null
  call void @llvm.assume(i1 %6)
  %7 = icmp ne ptr %_11.0, null
  call void @llvm.assume(i1 %7)
  %8 = icmp ne ptr %_11.0, null
  call void @llvm.assume(i1 %8)
  %9 = icmp ne ptr %_11.0, null
  call void @llvm.assume(i1 %9)
  %_9 = getelementptr inbounds nuw i32, ptr %_11.0, i64 %_5
  %_0 = call noundef i32 @_RINvXs2J_NtNtCsgEmfK2I1SDS_4core5slice4iterINtB7_4ItermENtNtNtNtBb_4iter6traits8iterator8Iterator4foldmNCINvNtNtBY_8adapters6filter11filter_foldRmmNCNvCs7cJ1zuyekgd_9iterators5total0NCINvNtB1K_3map8map_foldB2i_mmNCB2n_s_0NCINvXsy_NtBW_5accummNtB3G_3Sum3sumINtB2Z_3MapINtB1I_6FilterBF_B2l_EB3o_EE0E0E0EB2p_(ptr noundef nonnull %_11.0, ptr noundef %_9, i32 noundef 0, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(16) %values) #9
  ret i32 %_0
}

declare i32 @rust_eh_personality(...) unnamed_addr #2

declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

declare void @llvm.assume(i1 noundef) #4

declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking5panic(ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance), i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #5

declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #6

attributes #0 = { inlinehint nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nonlazybind "target-cpu"="x86-64" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #5 = { cold noinline noreturn nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #6 = { cold minsize noinline noreturn nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #7 = { noreturn }
attributes #8 = { noinline noreturn }
attributes #9 = { inlinehint }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{i8 0, i8 2}
!4 = !{}
!5 = !{i64 4}
!6 = !{i64 8}
