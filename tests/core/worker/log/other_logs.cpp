/// Logs of MLIR and of spirv-opt, and folders of dumps.
#include "fixture.h"
#include "model/module_text.h"
#include "support/difference.h"
#include "support/mlir_fixture.h"

#include <QDir>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

constexpr const char *afterAll = "--mlir-print-ir-after-all";
constexpr const char *moduleScope = "--mlir-print-ir-module-scope";

QByteArray matmulLog(const QStringList &flags) {
    return mlirOpt(mlirCase("matmul.mlir"), loweringToLlvm, flags).err;
}

QByteArray moduleAt(const Run &run, qsizetype step) {
    return QByteArray::fromStdString(moduleText(*run.trace(), StepIndex(step))).trimmed();
}

QStringList changesOf(const QByteArray &log) {
    return stepsOf(*tracedLog(log)).filter(" changed");
}

} // namespace

class OtherLogs : public QObject {
    Q_OBJECT

private slots:
    void eachStepIsItsDump_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QStringList>("flags");
        for (const QStringList &flags :
             {QStringList(), {"--mlir-print-op-generic"}, {"--mlir-print-debuginfo"}}) {
            const QByteArray form = flags.join("").toUtf8();
            QTest::newRow("matrix product" + form) << "matmul.mlir" << loweringToLlvm << flags;
            QTest::newRow("nested modules" + form) << "nested.mlir" << nestedPasses << flags;
            QTest::newRow("unregistered" + form)
                << "unregistered.mlir" << "builtin.module(func.func(cse),cse)" << flags;
        }
    }

    void eachStepIsItsDump() {
        QFETCH(QString, name);
        QFETCH(QString, passes);
        QFETCH(QStringList, flags);
        const QByteArray log =
            mlirOpt(mlirCase(name), passes, flags + QStringList{afterAll, moduleScope}).err;
        const QList<QByteArray> dumps = mlirDumpsIn(log);
        const std::unique_ptr<Run> run = tracedLog(log);
        QVERIFY(dumps.size() >= 2);
        QCOMPARE(stepsOf(*run).size(), dumps.size());
        for (qsizetype step = 1; step <= dumps.size(); ++step)
            COMPARE_MODULES2(moduleAt(*run, step), dumps[step - 1], QByteArray::number(step));
    }

    void allWaysOfPrintingShowTheSameChanges() {
        const QStringList all = changesOf(matmulLog({afterAll, "--mlir-print-ir-before-all"}));
        QCOMPARE(all.size(), 9);
        QCOMPARE(all.first(), "linalg-generalize-named-ops matmul changed");
        QCOMPARE(changesOf(matmulLog({"--mlir-print-ir-before-all"})), all);
        QCOMPARE(changesOf(matmulLog({afterAll, "--mlir-print-ir-before-all", "--mlir-print-local-scope"})),
                 all);
        // These have no dump of the input.
        QCOMPARE(changesOf(matmulLog({afterAll})), all.sliced(1));
        QCOMPARE(changesOf(matmulLog({afterAll, "--mlir-print-ir-after-change"})), all.sliced(1));
        QCOMPARE(changesOf("\xEF\xBB\xBF" + matmulLog({afterAll}).replace("\n", "\r\n")), all.sliced(1));
        QCOMPARE(matmulLog({afterAll, "--mlir-print-ir-tree-dir=" + scratch("tree")}), "");
        QCOMPARE(stepsOf(*traced(scratch("tree"))).filter(" changed"), all.sliced(1));
    }

    void anAliasAndItsTextAreTheSame() {
        // The dump of a function has no aliases, and leaves out the names of some inner attributes.
        const QString path = writeScratch("tags.mlir", R"(
#root = #llvm.tbaa_root<id = ")" + QByteArray(3000, 'r') + R"(">
#type = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<base_type = #type, access_type = #type, offset = 0>
#other = #llvm.tbaa_tag<base_type = #type, access_type = #type, offset = 4>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#a = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#b = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>
func.func @f() attributes {x = #tag, y = #a} { return }
func.func @g() attributes {x = #other, y = #b, z = #a} { return }
)");
        const QByteArray log = mlirOpt(path, "builtin.module(cse,func.func(cse),cse)", {afterAll}).err;
        QCOMPARE(stepsOf(*tracedLog(log)).size(), 4);
        QCOMPARE(changesOf(log), QStringList());
        QCOMPARE(changesOf(QByteArray(log).replace("0>}>, offset = 4", "0>}>, offset = 8")),
                 QStringList({"cse g changed", "cse [module] changed"}));
    }

    void anotherNameOfAnInnerAttributeIsAChange() {
        QByteArray log;
        for (const QByteArray name : {"block", "thread"})
            log += "// -----// IR Dump After Map (map) //----- //\n#config = #my.config<mapping = #gpu." +
                   name +
                   "<x>>\nmodule {\n  func.func @f() attributes {c = #config} {\n    return\n  }\n}\n\n\n";
        QCOMPARE(changesOf(log), QStringList{"map [module] changed"});
    }

    void functionsOfOneNameInManyModulesKeepApart() {
        QByteArray text;
        for (int i = 0; i < 50; ++i)
            text += QString("module @m%1 { func.func @k() -> i32 { %c = arith.constant %1 : i32\n %d = "
                            "arith.constant %1 : i32\n return %d : i32 } }\n")
                        .arg(i)
                        .toUtf8();
        const QStringList changes =
            changesOf(mlirOpt(writeScratch("kernels.mlir", text),
                              "builtin.module(symbol-dce,builtin.module(func.func(cse)))", {afterAll})
                          .err);
        QCOMPARE(changes.size(), 50);
        for (int i = 0; i < 50; ++i)
            QCOMPARE(changes[i], QString("cse m%1::k changed").arg(i));
    }

    void aFailedPassIsNamedWithItsError() {
        const std::unique_ptr<Run> run =
            tracedLog(mlirOpt(mlirCase("matmul.mlir"), "builtin.module(cse,transform-interpreter)",
                              {"--mlir-print-ir-after-failure"})
                          .err);
        const std::string message = run->failure().value_or(Failure{}).message;
        QVERIFY2(message.find("could not find a nested named sequence") != std::string::npos,
                 message.c_str());
        QCOMPARE(stepsOf(*run), QStringList{"transform-interpreter [module] failed"});
    }

    void aLogGoesOnIntoLlvmIr() {
        const Outcome lowered = mlirOpt(mlirCase("matmul.mlir"), loweringToLlvm, {afterAll});
        const QString translated =
            writeScratch("matmul.ll", run(llvmTool("mlir-translate"), {"--mlir-to-llvmir"}, lowered.out).out);
        const std::unique_ptr<Run> both =
            tracedLog(lowered.err + optLog(translated, "sroa,instcombine", {"-print-after-all"}));
        QCOMPARE(stepsOf(*both).sliced(10, 3),
                 QStringList({"[to LLVM IR] [module] changed", "sroa matmul unchanged",
                              "instcombine matmul changed"}));
        QVERIFY(textAt(*both->trace(), "matmul", StepIndex{10}).contains("llvm.func @matmul"));
        QVERIFY(textAt(*both->trace(), "matmul", StepIndex{13}).contains("define void @matmul"));
    }

    void aFolderOfLlvmsDumpsIsReadInTheOrderRun() {
        const QString module = scratch("total.ll");
        logOf(llvmTool("clang"), {"-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm",
                                  logCase("dump-folder.c"), "-o", module});
        optLog(module, "default<O2>", {"-print-after-all", "-ir-dump-directory=" + scratch("dumps")});
        const QStringList steps = stepsOf(*traced(scratch("dumps")));
        QVERIFY(steps.size() > 100);
        QCOMPARE(steps.size(), QDir(scratch("dumps")).entryList(QDir::Files).size());
        QCOMPARE(steps, stepsOf(*tracedLog(optLog(module, "default<O2>", {"-print-after-all"}))));
    }

    void spirvOptsLogHasTheStepsOfItsRun() {
        const QString binary = scratch("a.spv");
        logOf("glslangValidator", {"-V", logCase("print-all.frag"), "-o", binary});
        const QStringList steps =
            stepsOf(*tracedLog(logOf("spirv-opt", {"-O", "--print-all", binary, "-o", scratch("b.spv")})));
        QCOMPARE(steps.size(), 44);
        QCOMPARE(steps, stepsOf(*traced(binary, "-O")));
    }
};

QTEST_GUILESS_MAIN(OtherLogs)
#include "other_logs.moc"
