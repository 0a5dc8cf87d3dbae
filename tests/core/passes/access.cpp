// Qt 6.4's moc cannot parse the standard headers that these include.
#ifndef Q_MOC_RUN
#include "passes/resources/access.h"

#include "support/large_modules.h"
#include "support/passes_fixture.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#endif

#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

template <typename Printable>
QString printed(const Printable &thing) {
    std::string text;
    llvm::raw_string_ostream(text) << thing;
    return QString::fromStdString(text);
}

QString summaryOf(const Accesses &accesses) {
    QString text;
    for (const auto &[letter, list] : {std::pair('r', &accesses.reads), std::pair('w', &accesses.writes),
                                       std::pair('a', &accesses.atomics), std::pair('e', &accesses.escapes)})
        for (const llvm::Instruction *instruction : *list)
            text += QString(" %1:%2").arg(letter).arg(instruction->getOpcodeName());
    return text;
}

/// One entry for each resource, parameter and call.
QStringList summaryOf(const FunctionAccesses &found) {
    const QStringList kinds{"storage", "uniform", "image", "sampler", "push", "workgroup", "global"};
    QStringList entries;
    for (const auto &[resource, accesses] : found.resources)
        entries << kinds[static_cast<int>(resource.kind)] + " " + QString::fromStdString(resource.name) +
                       (resource.binding ? QString(" %1/%2").arg(*resource.set).arg(*resource.binding) : "") +
                       (resource.contents ? " " + printed(*resource.contents) : "") + summaryOf(accesses);
    for (const auto &[argument, accesses] : found.parameters)
        entries << "%" + printed(argument->getName()) + summaryOf(accesses);
    for (const auto &call : found.calls) {
        QString text = "call " + (call.callee ? printed(call.callee->getName()) : "?");
        for (const auto &[argument, isParameter, index] : call.pointerArguments)
            text += QString(" %1=").arg(argument) +
                    (isParameter ? "%" + printed(found.parameters[index].argument->getName())
                                 : QString::fromStdString(found.resources[index].resource.name));
        entries << text;
    }
    return entries;
}

} // namespace

class Access : public QObject {
    Q_OBJECT

    llvm::LLVMContext context_;

    std::unique_ptr<llvm::Module> parse(const QByteArray &text) {
        llvm::SMDiagnostic error;
        auto module = llvm::parseAssemblyString(text.toStdString(), error, context_);
        if (!module)
            qFatal("%s", error.getMessage().str().c_str());
        return module;
    }

private slots:
    void findsAccesses_data() {
        QTest::addColumn<QString>("module");
        QTest::addColumn<QStringList>("expected");
        const auto row = [](const char *name, const char *module, const QStringList &expected) {
            QTest::newRow(name) << module << expected;
        };
        row("equal handles are one resource, and their name is none", R"(
            @n = constant [3 x i8] c"in\00"
            define void @f(i32 %i) {
              %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr @n)
              %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 %i)
              %v = load i32, ptr addrspace(11) %p
              %g = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr @n)
              %q = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %g, i32 3)
              store i32 %v, ptr addrspace(11) %q
              ret void
            })",
            {"storage in 1/2 [0 x i32] r:load w:store"});
        row("kinds of handle", R"(
            @n = constant [2 x i8] c"x\00"
            define void @f(i32 %i) {
              call target("spirv.VulkanBuffer", { float }, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @n)
              %t = call target("spirv.Image", float, 5, 2, 0, 0, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 4, i32 %i, ptr null)
              call float @llvm.spv.resource.load.typedbuffer(target("spirv.Image", float, 5, 2, 0, 0, 2, 0) %t, i32 0)
              call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @n)
              ret void
            })",
            {"uniform x 0/0 { float }", R"(image  0/1 target("spirv.Image", float, 5, 2, 0, 0, 2, 0) r:call)",
             R"(sampler x 0/2 target("spirv.Sampler"))"});
        row("clspv", R"(
            declare ptr addrspace(1) @_Z14clspv.resource.0(i32, i32, i32, i32, { [0 x i32] })
            declare ptr addrspace(2) @clspv.resource.var.1(i32, i32, i32, i32)
            declare ptr addrspace(3) @_Z11clspv.local.3(i32)
            define void @f() {
              %a = call ptr addrspace(1) @_Z14clspv.resource.0(i32 0, i32 4, i32 0, i32 0, { [0 x i32] } zeroinitializer)
              %b = call ptr addrspace(2) @clspv.resource.var.1(i32 0, i32 5, i32 1, i32 1)
              %c = call ptr addrspace(3) @_Z11clspv.local.3(i32 3)
              %v = load i32, ptr addrspace(2) %b
              store i32 %v, ptr addrspace(3) %c
              atomicrmw add ptr addrspace(1) %a, i32 1 monotonic
              ret void
            })",
            {"storage clspv.resource.0 0/4 { [0 x i32] } a:atomicrmw",
             "uniform clspv.resource.var.1 0/5 r:load", "workgroup clspv.local.3 w:store"});
        row("globals, also under constant expressions and aliases", R"(
            @push = external addrspace(13) global { i32, i32 }
            @tile = addrspace(3) global [4 x i32] undef
            @plain = global i32 0
            @other = alias i32, ptr @plain
            define ptr @f() {
              %v = load i32, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @push, i32 4)
              store i32 %v, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
              store atomic i32 %v, ptr @other release, align 4
              ret ptr @plain
            })",
            {"push push { i32, i32 } r:load", "workgroup tile [4 x i32] w:store",
             "global plain i32 a:store e:ret"});
        row("phis and selects carry all their origins", R"(
            @g = global i32 0
            declare void @use(i32, ptr)
            define void @f(i1 %c, ptr %p, ptr %q) {
            entry:
              %either = select i1 %c, ptr %q, ptr @g
              br label %loop
            loop:
              %at = phi ptr [ %either, %entry ], [ %next, %loop ]
              %next = getelementptr i32, ptr %at, i32 1
              store i32 0, ptr %next
              call void @use(i32 0, ptr %at)
              call void %p(ptr %p)
              br label %loop
            })",
            {"global g i32 w:store", "%p", "%q w:store", "call use 1=%q 1=g", "call ? 0=%p"});
        row("memory intrinsics and builtins", R"(
            declare i32 @_Z10atomic_addPU3AS1Vii(ptr, i32)
            declare <4 x float> @_Z6vload4mPKf(i64, ptr)
            define void @f(ptr %to, ptr %from, ptr %set, ptr %count, ptr %vector) {
              call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 4, i1 false)
              call void @llvm.memset.p0.i32(ptr %set, i8 0, i32 4, i1 false)
              call i32 @_Z10atomic_addPU3AS1Vii(ptr %count, i32 1)
              call <4 x float> @_Z6vload4mPKf(i64 0, ptr %vector)
              ret void
            })",
            {"%to w:call", "%from r:call", "%set w:call", "%count a:call", "%vector r:call"});
        row("slots are followed, other memory is not", R"(
            declare void @use(ptr)
            define void @f(ptr %p, ptr %q) {
              %slot = alloca ptr
              %shared = alloca ptr
              store ptr %p, ptr %slot
              store ptr %q, ptr %shared
              call void @use(ptr %shared)
              %a = load ptr, ptr %slot
              %b = load ptr, ptr %shared
              %v = load i32, ptr %a
              store i32 %v, ptr %b
              ret void
            })",
            {"%p r:load", "%q e:store", "call use"});
    }

    void findsAccesses() {
        QFETCH(QString, module);
        QFETCH(QStringList, expected);
        const auto parsed = parse(module.toUtf8());
        const QString before = printed(*parsed);
        QCOMPARE(summaryOf(findAccesses(*parsed->getFunction("f"))), expected);
        QCOMPARE(printed(*parsed), before);
    }

    void readsUnoptimisedKernels() {
        const auto module = parse(compileOpenCl(readFile(source("tests/cases/gpu/kernels.cl")), {"-O0"}));
        const auto of = [&](const char *name) { return summaryOf(findAccesses(*module->getFunction(name))); };
        QCOMPARE(of("saxpy").mid(0, 2), QStringList({"%x r:load", "%y r:load w:store"}));
        QCOMPARE(of("histogram").mid(0, 2), QStringList({"%samples r:load", "%bins a:call"}));
        QVERIFY(of("smooth").contains("call window_mean 0=%signal"));
    }

    void identitiesAgreeAcrossFunctions() {
        const QByteArray kernels = compileOpenCl(readFile(source("tests/cases/gpu/kernels.cl")));
        const auto module = parse(opt("function(sroa),map-resources,direct-resource-access", kernels).out);
        const auto fetched = findAccesses(*module->getFunction("pair_mean")).resources;
        QCOMPARE(fetched.size(), 1U);
        QStringList same;
        for (const char *kernel : {"smooth", "shifted_difference"})
            for (const auto &each : findAccesses(*module->getFunction(kernel)).resources)
                if (each.resource.identity == fetched.front().resource.identity)
                    same << QString::fromStdString(each.resource.name);
        QCOMPARE(same, QStringList{"smooth.signal"});
    }

    void findsEveryAccessOfALargeFunction() {
        constexpr int count = 50'000;
        const auto module = parse(manyAccesses(count));
        const FunctionAccesses found = findAccesses(*module->getFunction("f"));
        QCOMPARE(found.resources.size(), size_t(count));
        QCOMPARE(found.parameters.front().accesses.reads.size(), size_t(count));
    }
};

QTEST_GUILESS_MAIN(Access)
#include "access.moc"
