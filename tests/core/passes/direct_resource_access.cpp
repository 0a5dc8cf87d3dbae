#include "support/host.h"
#include "support/large_modules.h"
#include "support/passes_fixture.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

/// "name(types)" for each function but the kernel, sorted.
QString helpersOf(const QByteArray &module) {
    QStringList helpers;
    const QRegularExpression head(R"(^define [^@]*@([\w.]+)\((.*)\))", QRegularExpression::MultilineOption);
    for (const auto &match : head.globalMatch(module)) {
        QString types = match.captured(2);
        types.replace(QRegularExpression(R"(ptr addrspace\(\d+\))"), "P")
            .replace(QRegularExpression(R"(target\(.*?\))"), "H");
        if (match.captured(1) != "k")
            helpers << match.captured(1) + "(" + types.remove(QRegularExpression(R"( %[\w.]+| noundef)")) +
                           ")";
    }
    helpers.sort();
    return helpers.join(' ');
}

struct Case {
    const char *name;
    const char *kernel;
    const char *helpers; ///< As they are after deadargelim.
    const char *remark;
    const char *rest = "";
};

constexpr const char *relay = "define internal void @relay(P %q) { call void @bump(P %q)  ret void }";
constexpr const char *recursive = R"(
    define internal void @walk(P %q, i32 %left) {
      call void @bump(P %q)
      %next = sub i32 %left, 1
      %more = icmp ne i32 %next, 0
      br i1 %more, label %again, label %done
    again:
      call void @walk(P %q, i32 %next)
      ret void
    done:
      ret void
    })";
constexpr const char *byHandle = R"(
    define internal void @at(H %h) {
      %p = call P @llvm.spv.resource.getpointer(H %h, i32 0)
      call void @bump(P %p)
      ret void
    })";
constexpr const char *tile = R"(
    @tile = addrspace(3) global [4 x [4 x i32]] zeroinitializer
    declare ptr addrspace(3) @_Z11clspv.local.0(i32)
    define internal i32 @count(ptr addrspace(3) %p) {
      %old = atomicrmw add ptr addrspace(3) %p, i32 7 monotonic
      ret i32 %old
    })";
constexpr const char *clspv = R"(
    declare P @_Z14clspv.resource.0(i32, i32, i32, i32)
    declare P @clspv.resource.var.1(i32, i32, i32, i32))";

constexpr Case plainCases[] = {
    {"calls agree", "call void @bump(P %a)  call void @bump(P %a)", "bump()",
     "@bump now fetches binding 0 (a) itself: every call passes it for %p"},
    {"equal fetches", R"(
        %h = call H @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name.b)
        %p = call P @llvm.spv.resource.getpointer(H %h, i32 0)
        call void @bump(P %p)  call void @bump(P %b))",
     "bump()", "fetches binding 1 (b)"},
    {"zero offsets in any spelling", R"(
        %p = getelementptr { [0 x i32] }, P %a, i32 0, i32 0, i64 0
        %on = getelementptr i32, P %a, i32 2
        %back = getelementptr i8, P %on, i64 -8
        call void @bump(P %a)  call void @bump(P %p)  call void @bump(P %back))",
     "bump()", "fetches binding 0"},
    {"the same constant element", R"(
        %p = call P @llvm.spv.resource.getpointer(H %ha, i32 5)
        call void @bump(P %p))",
     "bump()", "fetches element 5 of binding 0"},
    {"member of a struct buffer", R"(
        %h = call target("spirv.VulkanBuffer", { i32, i32 }, 12, 1) @llvm.spv.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr @name.b)
        %p = call P @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", { i32, i32 }, 12, 1) %h, i32 1)
        call void @bump(P %p))",
     "bump()", "fetches member 1 of set 1, binding 2"},
    {"down a chain", "call void @relay(P %b)  call void @bump(P %b)", "bump() relay()",
     "@relay now fetches binding 1", relay},
    {"handle, then pointer", "call void @at(H %hb)", "at() bump()", "@bump now fetches binding 1", byHandle},
    {"recursion", "call void @walk(P %a, i32 %n)", "bump() walk(i32)", "@walk now fetches binding 0",
     recursive},
    {"mutual recursion", "call void @ping(P %a, i1 %yes)", "bump() ping(i1) pong()",
     "@pong now fetches binding 0", R"(
        define internal void @ping(P %q, i1 %more) {
          br i1 %more, label %again, label %done
        again:
          call void @pong(P %q)
          ret void
        done:
          call void @bump(P %q)
          ret void
        }
        define internal void @pong(P %q) { call void @ping(P %q, i1 false)  ret void })"},
    {"clspv resource", "%p = call P @_Z14clspv.resource.0(i32 0, i32 2, i32 0, i32 0)  call void @bump(P %p)",
     "bump()", "fetches binding 2 (clspv.resource.0)", clspv},
    {"older clspv resource",
     "%p = call P @clspv.resource.var.1(i32 0, i32 3, i32 0, i32 1)  call void @bump(P %p)", "bump()",
     "fetches binding 3", clspv},
    {"clspv local", R"(
        %p = call ptr addrspace(3) @_Z11clspv.local.0(i32 3)
        call i32 @count(ptr addrspace(3) %p)
        %v = load i32, ptr addrspace(3) %p  store i32 %v, P %a)",
     "count()", "fetches clspv.local.0", tile},
    {"global", R"(
        call i32 @count(ptr addrspace(3) @tile)
        %v = load i32, ptr addrspace(3) @tile  store i32 %v, P %a)",
     "count()", "fetches @tile", tile},

    {"calls differ", "call void @relay(P %a)  call void @bump(P %b)", "bump(P) relay()",
     "kept %p a parameter of @bump: @k passes binding 1 (b), @relay passes binding 0 (a)", relay},
    {"clspv callees differ", R"(
        %p = call P @_Z14clspv.resource.0(i32 0, i32 2, i32 0, i32 0)  call void @bump(P %p)
        %q = call P @clspv.resource.var.1(i32 0, i32 2, i32 0, i32 0)  call void @bump(P %q))",
     "bump(P)", "@k passes binding 2 (clspv.resource.var.1)", clspv},
    {"elements differ",
     "%p = call P @llvm.spv.resource.getpointer(H %ha, i32 5)  call void @bump(P %p)  call void @bump(P %a)",
     "bump(P)", "@k passes element 5 of binding 0 (a), @k passes binding 0 (a)"},
    {"the caller's calls differ", "call void @relay(P %a)  call void @relay(P %b)", "bump(P) relay(P)",
     "@relay passes its own parameter %q, which is not one known resource", relay},
    {"constant offset", "%p = getelementptr i32, P %a, i32 1  call void @bump(P %p)", "bump(P)",
     "@k passes binding 0 (a) at an offset that is not zero"},
    {"offset added by a helper", "call void @next(P %a)", "bump(P) next()",
     "@next passes binding 0 (a) at an offset",
     "define internal void @next(P %q) { %r = getelementptr i32, P %q, i32 1  call void @bump(P %r)  ret "
     "void }"},
    {"variable element", "%p = call P @llvm.spv.resource.getpointer(H %ha, i32 %n)  call void @bump(P %p)",
     "bump(P)", "at an offset that is not constant"},
    {"variable operand", R"(
        %h = call H @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 4, i32 %n, ptr @name.a)
        call void @at(H %h))",
     "at(H) bump(P)", "an operand that is not constant", byHandle},
    {"chosen at run time", "%p = select i1 %yes, P %b, P %a  call void @bump(P %p)", "bump(P)",
     "chosen at run time"},
    {"through memory", "%s = alloca P  store P %a, ptr %s  %p = load P, ptr %s  call void @bump(P %p)",
     "bump(P)", "loaded from memory"},
    {"only its own calls", "store i32 9, P %a", "bump(P) walk(P, i32)",
     "of @walk: only calls that are never reached", recursive},
    {"no calls", "store i32 9, P %a", "bump(P) relay(P)", "of @relay: nothing calls the function", relay},
    {"address taken", "call void @bump(P %a)  %f = load ptr, ptr @table  call void %f(P %b)", "bump(P)",
     "address is taken", "@table = global ptr @bump"},
};

constexpr Case specializedCases[] = {
    {"one copy for each resource", "call void @bump(P %a)  call void @bump(P %b)  call void @bump(P %a)",
     "bump.a() bump.b()", "copied @bump to @bump.b for the calls in which %p is binding 1 (b)"},
    {"no copy where calls agree", "call void @bump(P %a)", "bump()", "@bump now fetches"},
    {"copies down a chain", "call void @relay(P %a)  call void @relay(P %b)  call void @bump(P %b)",
     "bump.a() bump.b() relay.a() relay.b()", "removed @relay: its copies took all its calls", relay},
    {"only the combinations in use",
     "call void @two(P %a, P %b)  call void @two(P %b, P %a)  call void @two(P %a, P %b)",
     "two.a.b() two.b.a()", "%to is binding 1 (b) and %from is binding 0 (a)",
     "define internal void @two(P %to, P %from) { %v = load i32, P %from  atomicrmw add P %to, i32 %v "
     "monotonic  ret void }"},
    {"handles", "call void @at(H %ha)  call void @at(H %hb)", "at.a() at.b() bump.a() bump.b()",
     "%h is binding 0", byHandle},
    {"recursion", "call void @walk(P %a, i32 %n)  call void @walk(P %b, i32 2)",
     "bump.a() bump.b() walk.a(i32) walk.b(i32)", "copied @walk", recursive},
    {"offsets share one copy", R"(
        %p = getelementptr i32, P %a, i32 %n
        %q = getelementptr i8, P %p, i64 -4
        %r = call P @llvm.spv.resource.getpointer(H %ha, i32 %n)
        %s = getelementptr [4 x i32], P %r, i32 %n, i64 1
        call void @relay(P %a)  call void @relay(P %p)  call void @relay(P %q)  call void @relay(P %s))",
     "bump.a(i32) relay.a(i32)", "%q is binding 0 (a) plus an index", relay},
    {"a pointer that walks", R"(
        br label %loop
      loop:
        %p = phi P [ %a, %entry ], [ %next, %loop ]
        %i = phi i32 [ 0, %entry ], [ %j, %loop ]
        %far = getelementptr i32, P %p, i32 20
        %odd = trunc i32 %i to i1
        %pick = select i1 %odd, P %far, P %p
        call void @bump(P %pick)
        %next = getelementptr i32, P %p, i32 2
        %j = add i32 %i, 1
        %more = icmp ult i32 %j, 5
        br i1 %more, label %loop, label %done
      done:)",
     "bump.a(i32)", "plus an index"},
    {"into the middle of an element", R"(
        %p = getelementptr i32, P %a, i32 %n
        %q = getelementptr i8, P %p, i32 -3
        call void @bump(P %q))",
     "bump.a(i32)", "plus an index"},
    {"into a nested array", R"(
        %p = getelementptr [4 x [4 x i32]], ptr addrspace(3) @tile, i32 0, i32 2, i32 %n
        call i32 @count(ptr addrspace(3) %p)
        %v = load i32, ptr addrspace(3) %p  store i32 %v, P %a)",
     "count.tile(i32)", "%p is @tile plus an index", tile},
    {"clspv resource with an offset", R"(
        %p = call P @_Z14clspv.resource.0(i32 0, i32 2, i32 0, i32 0)
        %q = getelementptr i32, P %p, i32 %n
        call void @bump(P %q))",
     "bump.0(i32)", "plus an index", clspv},
    {"unreachable cycle", R"(
        call void @bump(P %b)
        %p = getelementptr i32, P %a, i32 %n
        br label %join
      dead:
        %self = getelementptr i32, P %self, i32 1
        br label %join
      join:
        %q = phi P [ %p, %entry ], [ %self, %dead ]
        call void @bump(P %q))",
     "bump.a(i32) bump.b(i32)", "plus an index"},

    {"the original stays for the other calls",
     "%p = select i1 %yes, P %b, P %a  call void @bump(P %p)  call void @bump(P %a)", "bump(P) bump.a()",
     "kept %p a parameter of @bump: @k passes a pointer that is chosen at run time"},
    {"offset finer than an element", "%p = getelementptr i8, P %a, i32 %n  call void @bump(P %p)", "bump(P)",
     "varies by less than an element"},
    {"musttail", "call void @tail(P %a)  call void @tail(P %b)", "bump(P) tail(P)",
     "@tail calls it by invoke or musttail",
     "define internal void @tail(P %q) { musttail call void @bump(P %q)  ret void }"},
    {"a recursive original that stays", "%p = select i1 %yes, P %b, P %a  call void @flip(P %p, i1 %yes)",
     "bump(P) bump.b() flip(P, i1) flip.b(i1)", "copied @flip to @flip.b", R"(
        define internal void @flip(P %q, i1 %more) {
          call void @bump(P %q)
          br i1 %more, label %again, label %done
        again:
          %h = call H @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name.b)
          %b = call P @llvm.spv.resource.getpointer(H %h, i32 0)
          call void @flip(P %b, i1 false)
          ret void
        done:
          ret void
        })"},
    {"variable arguments", "call void (P, ...) @any(P %a)  call void (P, ...) @any(P %b, i32 1)", "any(P)",
     "the function cannot be copied", "define internal void @any(P %p, ...) { store i32 7, P %p  ret void }"},
    {"address taken", "call void @bump(P %a)  call void @bump(P %b)", "bump(P)", "address is taken",
     "@table = global ptr @bump"},
};

} // namespace

class DirectResourceAccess : public QObject {
    Q_OBJECT

private slots:
    void followsItsRulesAndKeepsTheResult_data() {
        QTest::addColumn<QString>("pass");
        QTest::addColumn<QByteArray>("module");
        QTest::addColumn<QString>("helpers");
        QTest::addColumn<QString>("remark");
        for (const Case &each : plainCases)
            QTest::newRow(each.name) << "direct-resource-access" << kernelModule(each.kernel, each.rest)
                                     << each.helpers << each.remark;
        for (const Case &each : specializedCases)
            QTest::addRow("specialize: %s", each.name)
                << "direct-resource-access<specialize>" << kernelModule(each.kernel, each.rest)
                << each.helpers << each.remark;
    }

    void followsItsRulesAndKeepsTheResult() {
        QFETCH(QString, pass);
        QFETCH(QByteArray, module);
        QFETCH(QString, helpers);
        QFETCH(QString, remark);
        const Outcome outcome = opt(pass, module);
        QVERIFY2(outcome.status == 0, outcome.err);
        QVERIFY2(QString(outcome.err).contains(remark), outcome.err);

        const QByteArray input = opt("verify", module).out;
        QCOMPARE(reportsChange(pass, module), outcome.out != input);
        QVERIFY(!reportsChange(pass, outcome.out));

        const QByteArray cleaned = opt("deadargelim", outcome.out).out;
        QCOMPARE(helpersOf(cleaned), helpers);
        const Outcome before = runOnHost(input);
        const Outcome after = runOnHost(cleaned);
        QVERIFY2(before.status == 0 && after.status == 0, before.err + after.err);
        QVERIFY(before.out != initialBuffers(false));
        QCOMPARE(after.out, before.out);
    }

    void choosesItsCandidates_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("attribute");
        QTest::addColumn<bool>("isRewritten");
        for (const int space : {0, 1, 2, 3, 4, 7, 10, 11, 12, 13})
            QTest::addRow("space %d", space)
                << QString("ptr addrspace(%1)").arg(space) << "" << QList{1, 2, 3, 7, 11, 12}.contains(space);
        QTest::newRow("byval") << "ptr addrspace(1)" << "byval(i32)" << false;
        QTest::newRow("image") << R"(target("spirv.Image", float, 1, 0, 0, 0, 1, 0))" << "" << true;
        QTest::newRow("sampler") << R"(target("spirv.Sampler"))" << "" << true;
        QTest::newRow("event") << R"(target("spirv.Event"))" << "" << false;
    }

    void choosesItsCandidates() {
        QFETCH(QString, type);
        QFETCH(QString, attribute);
        QFETCH(bool, isRewritten);
        const QString module = QString(R"(
            declare %1 @_Z14clspv.resource.0(i32, i32, i32, i32)
            declare void @use(%1)
            define void @helper(%1 %2 %p) { call void @use(%1 %p)  ret void }
            define spir_kernel void @k() {
              %r = call %1 @_Z14clspv.resource.0(i32 0, i32 0, i32 0, i32 0)
              call void @helper(%1 %2 %r)
              ret void
            })")
                                   .arg(type, attribute);
        const Outcome outcome = opt("direct-resource-access", module.toUtf8());
        QVERIFY2(outcome.status == 0, outcome.err);
        QCOMPARE(definitionOf(outcome.out, "helper").contains("@_Z14clspv.resource.0"), isRewritten);
    }

    void externalHelpersNeedAWholeProgram() {
        QByteArray module = kernelModule("call void @bump(P %a)").replace("internal ", "");
        QVERIFY(
            definitionOf(opt("direct-resource-access", module).out, "bump").contains("handlefrombinding"));
        module.replace(R"("hlsl.shader"="compute")", "");
        QVERIFY(opt("direct-resource-access", module).err.contains("other modules may call the function"));
        QVERIFY(!reportsChange("direct-resource-access<specialize>", module));
    }

    void kernelsKeepTheirParameters() {
        const QByteArray module = kernelModule(
            "call void @other(P %a)",
            R"(define void @other(P %p) "hlsl.shader"="compute" { store i32 0, P %p  ret void })");
        QVERIFY(opt("direct-resource-access", module).err.contains("of @other: it is a kernel"));
        QVERIFY(!reportsChange("direct-resource-access<specialize>", module));
    }

    void promisesAboutArgumentMemoryAreWithdrawn() {
        const QByteArray module =
            kernelModule("call void @set(P %a) memory(argmem: write)",
                         "define internal void @set(P %p) memory(argmem: write) nounwind "
                         "willreturn { store i32 9, P %p  ret void }");
        // With the promise still there, a call without arguments would be dead.
        const Outcome outcome = opt("direct-resource-access,deadargelim,function(instcombine,dse)", module);
        QVERIFY(!outcome.out.contains("argmem"));
        QCOMPARE(runOnHost(outcome.out).out.front(), 9);
    }

    void copiesAreLimited() {
        QString kernel;
        for (int binding = 0; binding < 300; ++binding)
            kernel += QString("%r%1 = call P @_Z14clspv.resource.0(i32 0, i32 %1, i32 0, i32 0)  call void "
                              "@bump(P %r%1)\n")
                          .arg(binding);
        const Outcome outcome = opt("direct-resource-access<specialize>", kernelModule(kernel, clspv));
        QVERIFY(outcome.err.contains("the function has 256 copies already"));
        QCOMPARE(outcome.out.count("define internal"), 257);
    }

    void longChainsAreFollowedToTheirEnd() {
        constexpr int length = 20'000;
        const QByteArray module = longChains(length);
        const Outcome outcome = opt("direct-resource-access<specialize>", module, {"-pass-remarks=none"});
        QCOMPARE(definitionOf(outcome.out, QString("h%1.b").arg(length)).count("handlefrombinding"), 2);
    }

    void aBufferTravelsDownItsHelperChain_data() {
        QTest::addColumn<QString>("level");
        QTest::newRow("O0") << "-O0";
        QTest::newRow("O2") << "-O2";
    }

    void aBufferTravelsDownItsHelperChain() {
        QFETCH(QString, level);
        const QByteArray kernels = compileOpenCl(readFile(source("tests/cases/gpu/kernels.cl")), {level});
        const Outcome plain = opt("function(sroa),map-resources,direct-resource-access,deadargelim", kernels);
        QVERIFY(helpersOf(plain.out).contains("pair_mean(i32, i32) read_clamped(P, i32, i32)"));
        QVERIFY(helpersOf(plain.out).contains("window_mean(i32, i32)"));
        QVERIFY(definitionOf(plain.out, "pair_mean").contains("@name.smooth.signal"));
        QVERIFY(plain.err.contains(
            "kept %data a parameter of @read_clamped: @shifted_difference passes binding 0 "
            "(shifted_difference.left), @shifted_difference passes binding 1"));

        const Outcome copied =
            opt("function(sroa),map-resources,direct-resource-access<specialize>,deadargelim", kernels);
        QVERIFY(helpersOf(copied.out)
                    .contains("read_clamped.left(i32, i32) read_clamped.right(i32, i32) "
                              "read_clamped.signal(i32, i32)"));
        QVERIFY(!helpersOf(copied.out).contains("P"));
        QVERIFY(!copied.err.contains("kept"));
    }

    void theExampleShowsARewriteAndARefusal() {
        const QByteArray example = compileOpenCl(readFile(source("resources/examples/shared-buffer.cl")));
        const Outcome outcome =
            opt("function(sroa),map-resources,direct-resource-access,deadargelim", example);
        QCOMPARE(helpersOf(outcome.out), "blur(i32) filter() first(P) pair(i32)");
    }
};

QTEST_GUILESS_MAIN(DirectResourceAccess)
#include "direct_resource_access.moc"
