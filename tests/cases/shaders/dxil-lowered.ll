; Tests the handles that DXC writes: t0 and u0 are different registers, and names come from the metadata.
target triple = "dxil-ms-dx"

%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }

define void @main() {
  %in = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %raw = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %out = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %raw, %dx.types.ResourceProperties { i32 4108, i32 4 })
  %texel = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %in, i32 0, i32 undef)
  %x = extractvalue %dx.types.ResRet.f32 %texel, 0
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %out, i32 0, i32 0, float %x, float undef, float undef, float undef, i8 1)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8)

!dx.resources = !{!0}
!0 = !{!1, !2, null, null}
!1 = !{!3}
!2 = !{!4}
!3 = !{i32 0, ptr undef, !"Source", i32 0, i32 0, i32 1, i32 10, i32 0, null}
!4 = !{i32 0, ptr undef, !"Target", i32 0, i32 0, i32 1, i32 12, i1 false, i1 false, i1 false, null}
