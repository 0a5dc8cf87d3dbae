; Tests DXIL handles: Out (space 0, register u0) is written, and In (space 2, register t1) is read.
target triple = "dxil-pc-shadermodel6.5-compute"
@n0 = private constant [4 x i8] c"Out\00"
@n1 = private constant [3 x i8] c"In\00"
define void @main() #0 {
  %o = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @n0)
  %i = call target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefrombinding(i32 2, i32 1, i32 1, i32 0, ptr @n1)
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 0, 0) %i, i32 %t)
  %q = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %o, i32 %t)
  %v = load float, ptr %p
  store float %v, ptr %q
  ret void
}
attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
