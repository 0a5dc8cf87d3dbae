#include "support/host.h"

#include <QRegularExpression>

#include <bit>

namespace irscope::test {
namespace {

/// `@id` and `@size` are the invocation's id and the workgroup's size.
constexpr const char *standIns = R"(
define ptr addrspace(11) @buffer(i32 %binding) {
  %p = getelementptr [256 x i32], ptr addrspace(11) @buffers, i32 %binding
  ret ptr addrspace(11) %p
}
define ptr addrspace(11) @_Z14clspv.resource.0(i32 %set, i32 %binding, i32 %kind, i32 %index) {
  %p = call ptr addrspace(11) @buffer(i32 %binding)  ret ptr addrspace(11) %p }
define ptr addrspace(11) @clspv.resource.var.1(i32 %set, i32 %binding, i32 %kind, i32 %index) {
  %p = call ptr addrspace(11) @buffer(i32 %binding)  ret ptr addrspace(11) %p }
@workgroup = addrspace(3) global [256 x i32] zeroinitializer
define ptr addrspace(3) @_Z11clspv.local.0(i32 %id) { ret ptr addrspace(3) @workgroup }

define i32 @lane(ptr %vector, i32 %d) { %p = getelementptr i32, ptr %vector, i32 %d  %v = load i32, ptr %p  ret i32 %v }
define i64 @wide(ptr %vector, i32 %d) { %v = call i32 @lane(ptr %vector, i32 %d)  %w = zext i32 %v to i64  ret i64 %w }
define i64 @_Z13get_global_idj(i32 %d) { %v = call i64 @wide(ptr @id, i32 %d)  ret i64 %v }
define i64 @_Z12get_local_idj(i32 %d) { %v = call i64 @wide(ptr @id, i32 %d)  ret i64 %v }
define i64 @_Z12get_group_idj(i32 %d) { ret i64 0 }
define i64 @_Z14get_local_sizej(i32 %d) { %v = call i64 @wide(ptr @size, i32 %d)  ret i64 %v }
define i64 @_Z15get_global_sizej(i32 %d) { %v = call i64 @wide(ptr @size, i32 %d)  ret i64 %v }
define void @_Z7barrierj(i32 %flags) { ret void }
define i32 @spv.thread.id.i32(i32 %d) { %v = call i32 @lane(ptr @id, i32 %d)  ret i32 %v }
define i32 @spv.thread.id.in.group.i32(i32 %d) { %v = call i32 @lane(ptr @id, i32 %d)  ret i32 %v }
define i32 @spv.workgroup.size.i32(i32 %d) { %v = call i32 @lane(ptr @size, i32 %d)  ret i32 %v }
define i32 @spv.group.id.i32(i32 %d) { ret i32 0 }
define i32 @spv.num.workgroups.i32(i32 %d) { ret i32 1 }
define void @spirv.OpControlBarrier(i32 %execution, i32 %memory, i32 %semantics) { ret void }
define i32 @spirv.OpSpecConstant(i32 %id, i32 %default) { ret i32 %default }
define void @spv.group.memory.barrier.with.group.sync() { ret void }

define i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) %p, i32 %v) {
  %old = load i32, ptr addrspace(1) %p  %new = add i32 %old, %v  store i32 %new, ptr addrspace(1) %p  ret i32 %old }
define i32 @_Z3minjj(i32 %a, i32 %b) { %c = icmp ult i32 %a, %b  %v = select i1 %c, i32 %a, i32 %b  ret i32 %v }
define i32 @_Z5clampiii(i32 %x, i32 %low, i32 %high) {
  %a = call i32 @llvm.smax.i32(i32 %x, i32 %low)  %v = call i32 @llvm.smin.i32(i32 %a, i32 %high)  ret i32 %v }
define i32 @spv.sclamp.i32(i32 %x, i32 %low, i32 %high) {
  %v = call i32 @_Z5clampiii(i32 %x, i32 %low, i32 %high)  ret i32 %v }
define i1 @spv.any.v2i1(<2 x i1> %x) { %v = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %x)  ret i1 %v }
define i1 @spv.all.v2i1(<2 x i1> %x) { %v = call i1 @llvm.vector.reduce.and.v2i1(<2 x i1> %x)  ret i1 %v }
define i1 @spv.isnan.f32(float %x) { %v = fcmp uno float %x, %x  ret i1 %v }
define <2 x i1> @spv.isnan.v2f32(<2 x float> %x) { %v = fcmp uno <2 x float> %x, %x  ret <2 x i1> %v }

define float @_Z3cosf(float %x) { %v = call float @llvm.cos.f32(float %x)  ret float %v }
define float @_Z3sinf(float %x) { %v = call float @llvm.sin.f32(float %x)  ret float %v }
define float @_Z3expf(float %x) { %v = call float @llvm.exp.f32(float %x)  ret float %v }
define float @_Z4fabsf(float %x) { %v = call float @llvm.fabs.f32(float %x)  ret float %v }
define float @_Z4sqrtf(float %x) { %v = call float @llvm.sqrt.f32(float %x)  ret float %v }
define float @_Z3powff(float %x, float %y) { %v = call float @llvm.pow.f32(float %x, float %y)  ret float %v }
define float @_Z4fmaxff(float %x, float %y) { %v = call float @llvm.maxnum.f32(float %x, float %y)  ret float %v }
define float @_Z5clampfff(float %x, float %low, float %high) {
  %a = call float @llvm.maxnum.f32(float %x, float %low)  %v = call float @llvm.minnum.f32(float %a, float %high)
  ret float %v }
define float @_Z3dotDv4_fS_(<4 x float> %a, <4 x float> %b) {
  %p = fmul <4 x float> %a, %b  %v = call float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %p)  ret float %v }
define <4 x float> @_Z9normalizeDv4_f(<4 x float> %a) {
  %d = call float @_Z3dotDv4_fS_(<4 x float> %a, <4 x float> %a)  %l = call float @_Z4sqrtf(float %d)
  %one = insertelement <4 x float> poison, float %l, i32 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %v = fdiv <4 x float> %a, %all  ret <4 x float> %v }
define float @spv.nclamp.f32(float %x, float %low, float %high) {
  %v = call float @_Z5clampfff(float %x, float %low, float %high)  ret float %v }
define float @spv.fdot.v4f32(<4 x float> %a, <4 x float> %b) {
  %v = call float @_Z3dotDv4_fS_(<4 x float> %a, <4 x float> %b)  ret float %v }
)";

constexpr const char *driver = R"(
@buffers = addrspace(11) global [4096 x i8] c"%1", align 16
@id = global [3 x i32] zeroinitializer
@size = global [3 x i32] [i32 %2, i32 %3, i32 1]
declare i64 @write(i32, ptr, i64)
define i32 @main() {
entry:
  %all = mul i32 %2, %3
  br label %invocation
invocation:
  %left = phi i32 [ %all, %entry ], [ %this, %invocation ]
  %this = sub i32 %left, 1
  %x = urem i32 %this, %2
  %y = udiv i32 %this, %2
  store i32 %x, ptr @id
  store i32 %y, ptr getelementptr (i32, ptr @id, i32 1)
  call void @%4(%5)
  %more = icmp ne i32 %this, 0
  br i1 %more, label %invocation, label %done
done:
  call i64 @write(i32 1, ptr addrspacecast (ptr addrspace(11) @buffers to ptr), i64 4096)
  ret i32 0
}
)";

QRegularExpression pattern(const QString &text) {
    return QRegularExpression(text, QRegularExpression::MultilineOption);
}

/// A handle becomes the address of its buffer.
void defineHandleFunctions(QString &text) {
    const QString handle = R"(target\("spirv.VulkanBuffer", ([^"\n]*?), \d+, \d\))";
    const QString getPointer = R"(^declare ptr addrspace\(11\) (@spv.resource.getpointer\S*?)\()";
    text.replace(pattern("^declare " + handle + R"( (@spv.resource.handlefrombinding\S*?)\(.*$)"),
                 R"(define ptr addrspace(11) \2(i32 %set, i32 %binding, i32 %size, i32 %index, ptr %name) {
                    %p = call ptr addrspace(11) @buffer(i32 %binding)  ret ptr addrspace(11) %p })");
    text.replace(pattern(getPointer + R"(target\("spirv.VulkanBuffer", (\[.*\]), \d+, \d\).*$)"),
                 R"(define ptr addrspace(11) \1(ptr addrspace(11) %h, i32 %i) {
                    %p = getelementptr \2, ptr addrspace(11) %h, i32 0, i32 %i  ret ptr addrspace(11) %p })");
    // The tests' struct buffers have only words as members.
    text.replace(pattern(getPointer + ".*$"), R"(define ptr addrspace(11) \1(ptr addrspace(11) %h, i32 %i) {
                    %p = getelementptr i32, ptr addrspace(11) %h, i32 %i  ret ptr addrspace(11) %p })");
    text.replace(pattern(handle), "ptr addrspace(11)");
}

} // namespace

QByteArray initialBuffers(bool floats) {
    QByteArray bytes;
    for (int buffer = 0; buffer < 4; ++buffer)
        for (int word = 0; word < wordsPerBuffer; ++word) {
            const int number = (word + 13 * (word / 5) + 100 * buffer) % 331;
            const int bits = floats ? std::bit_cast<int>(static_cast<float>(number)) : number;
            bytes.append(reinterpret_cast<const char *>(&bits), sizeof bits);
        }
    return bytes;
}

Outcome runOnHost(const QByteArray &module, const Dispatch &dispatch) {
    QString text = module;
    QStringList arguments;
    if (text.contains("spir_kernel void @" + dispatch.kernel + "(ptr")) {
        for (int binding = 0; binding < dispatch.buffers; ++binding)
            arguments
                << QString(
                       "ptr addrspace(11) getelementptr ([256 x i32], ptr addrspace(11) @buffers, i32 %1)")
                       .arg(binding);
        if (!dispatch.values.isEmpty())
            arguments << dispatch.values;
    }
    const QString block =
        R"(.arguments) = external hidden addrspace\(13\) externally_initialized global (\S+)$)";
    text.replace(pattern("^(@" + dispatch.kernel + block),
                 R"(\1 = addrspace(13) global \2 { )" + dispatch.values + " }");
    text.replace(pattern(R"(^(@\w+)" + block), R"(\1 = addrspace(13) global \2 zeroinitializer)");
    text.remove(pattern(R"(^target (triple|datalayout).*$|\bspir_(func|kernel) )"));
    text.replace("@llvm.spv.", "@spv.");
    defineHandleFunctions(text);
    for (const auto &match : pattern(R"(^define [^@]*(@[\w.]+)\()").globalMatch(QString(standIns)))
        text.remove(pattern("^declare [^@]*" + QRegularExpression::escape(match.captured(1)) + R"(\(.*$)"));

    text +=
        standIns + QString(driver).arg("\\" + initialBuffers(dispatch.floats).toHex('\\'),
                                       QString::number(dispatch.size[0]), QString::number(dispatch.size[1]),
                                       dispatch.kernel, arguments.join(", "));
    return run(llvmTool("lli"), {"-O0"}, text.toUtf8());
}

} // namespace irscope::test
