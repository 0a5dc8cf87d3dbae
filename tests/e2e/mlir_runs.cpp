/// MLIR pipelines that irscope runs through mlir-opt: their steps, edits, exports and failures.
#include "support/consent.h"
#include "support/difference.h"
#include "support/mlir_fixture.h"

#include <QFile>
#include <QTest>

using namespace irscope::test;

namespace {

QStringList matmul(const QString &command, const QStringList &more = {}) {
    return QStringList{command, mlirCase("matmul.mlir"), QString("--passes=") + loweringToLlvm} + more;
}

/// Returns the exported file, or else the message.
QByteArray exportOf(QStringList arguments, const QString &name = "out.mlir") {
    const QString path = scratch(name);
    arguments.insert(1, "--output=" + path);
    const Outcome outcome = cli(arguments);
    return outcome.status == 0 ? readFile(path) : outcome.err;
}

/// Returns a module whose functions are too many for dumps of the whole module.
QString manyFunctions() {
    QByteArray text;
    for (int i = 0; i < 10; ++i)
        text += QString("func.func @f%1(%a: index) -> index attributes {id = distinct[%1]<>} {\n"
                        "  %x = affine.apply affine_map<(d) -> (d * %1)>(%a)\n"
                        "  %y = affine.apply affine_map<(d) -> (d * %1)>(%a)\n"
                        "  %z = arith.addi %x, %y : index\n  return %z : index\n}\n")
                    .arg(i)
                    .toUtf8();
    return writeScratch("many.mlir", text);
}

/// Returns a program that is mlir-opt until it is asked to run passes, and then does `then`.
QString programThat(const QByteArray &then) {
    const QString path =
        writeScratch("own-opt", "#!/bin/sh\ncase \"$*\" in *ir-after-all*) " + llvmTool("mlir-opt").toUtf8() +
                                    " \"$@\" 2>&1 | awk '/Dump After/ && ++n == 2 { exit } 1' >&2; " + then +
                                    ";; esac\nexec " + llvmTool("mlir-opt").toUtf8() + " \"$@\"\n");
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return path;
}

} // namespace

class MlirRuns : public QObject {
    Q_OBJECT

private slots:
    void eachStepIsMlirOptsDump_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QStringList>("flags");
        QTest::newRow("matrix product") << mlirCase("matmul.mlir") << loweringToLlvm << QStringList();
        QTest::newRow("locations") << mlirCase("matmul.mlir") << loweringToLlvm
                                   << QStringList{"--mlir-print-debuginfo"};
        QTest::newRow("nested modules")
            << mlirCase("nested.mlir") << QString(nestedPasses).remove("inline,") << QStringList();
        QTest::newRow("unregistered")
            << mlirCase("unregistered.mlir") << "builtin.module(func.func(cse),cse,canonicalize)"
            << QStringList{"--mlir-print-op-generic"};
        QTest::newRow("many functions")
            << manyFunctions() << "builtin.module(func.func(cse),lower-affine)" << QStringList();
    }

    void eachStepIsMlirOptsDump() {
        QFETCH(QString, path);
        QFETCH(QString, passes);
        QFETCH(QStringList, flags);
        const QList<QByteArray> dumps = mlirDumpsIn(
            mlirOpt(path, passes,
                    flags + QStringList{"--mlir-print-ir-after-all", "--mlir-print-ir-module-scope"})
                .err);
        QVERIFY(dumps.size() >= 3);
        QStringList arguments = {"show", path, "--passes=" + passes};
        for (const QString &flag : flags)
            arguments << "--cflag=" + flag;
        for (qsizetype step = 1; step <= dumps.size(); ++step)
            COMPARE_MODULES2(cli(arguments + QStringList{"--step", QString::number(step)}).out.trimmed(),
                             dumps[step - 1], QByteArray::number(step));
    }

    void stepsNameTheirPassAndOperation() {
        const QJsonObject run =
            cliJson({"steps", mlirCase("nested.mlir"), QString("--passes=") + nestedPasses});
        QCOMPARE(strings(run["steps"], "unit").first(6),
                 QStringList({"unused", "square", "f", "inner::f", "inner::f", "inner::module"}));
        QCOMPARE(strings(run["steps"], "status").first(6),
                 QStringList({"unchanged", "unchanged", "changed", "unchanged", "changed", "changed"}));
        QCOMPARE(strings(run["steps"], "pass").back(), "symbol-dce");
    }

    void renumberingIsNoChange() {
        QCOMPARE(strings(cliJson({"steps", manyFunctions(),
                                  "--passes=builtin.module(func.func(cse),cse)"})["steps"],
                         "status")
                     .back(),
                 "unchanged");
        const QByteArray diff = cli({"diff", mlirCase("nested.mlir"), "--passes=cse", "--function", "f"}).out;
        QVERIFY2(diff.contains("1 removed, 1 changed"), diff.constData());
        QVERIFY2(diff.contains("\n    %2 = call @square(%1)"), diff.constData());
    }

    void theObjectComputesTheProduct() {
        QVERIFY(exportOf(matmul("export"), "matmul.o")
                    .startsWith("\x7F"
                                "ELF"));
        QCOMPARE(
            run(llvmTool("clang"), {mlirCase("matmul_main.c"), scratch("matmul.o"), "-o", scratch("matmul")})
                .err,
            "");
        QCOMPARE(run(scratch("matmul"), {}).out, "74 80 86 92 173 188 203 218 ");
    }

    void theRunGoesOnAsMlirTranslateAndOptDo() {
        const QByteArray translated = run(llvmTool("mlir-translate"), {"--mlir-to-llvmir"},
                                          mlirOpt(mlirCase("matmul.mlir"), loweringToLlvm).out)
                                          .out;
        const auto code = [](const QByteArray &module) { return module.mid(module.indexOf("define ")); };
        COMPARE_MODULES(code(exportOf(matmul("export", {"--llvm-passes=instcombine"}), "a.ll")),
                        code(run(llvmTool("opt"), {"-S", "-passes=instcombine"}, translated).out));
    }

    void aKernelGoesOnToSpirv() {
        const QString passes = "--passes=builtin.module(convert-gpu-to-spirv,spirv.module(spirv-lower-abi-"
                               "attrs,spirv-update-vce))";
        const QByteArray plain = exportOf({"export", mlirCase("kernel.mlir"), passes}, "a.spv");
        QCOMPARE(run("spirv-val", {"--target-env", "vulkan1.1", "-"}, plain).status, 0);
        COMPARE_MODULES(exportOf({"export", mlirCase("kernel.mlir"), passes, "--spirv-passes=-O"}, "a.spv"),
                        run("spirv-opt", {"-O", "-", "-o", "-"}, plain).out);
    }

    void leavingAPassOutGivesMlirOptsResult() {
        const auto without = [](const char *pass) {
            return mlirOpt(mlirCase("matmul.mlir"), QString(loweringToLlvm).remove(pass)).out;
        };
        COMPARE_MODULES(exportOf(matmul("export")), without(""));
        COMPARE_MODULES(exportOf(matmul("export", {"--disable", "affine-loop-tile"})),
                        without("affine-loop-tile{tile-size=2},"));
        COMPARE_MODULES(exportOf(matmul("export", {"--skip", "8"})), without("canonicalize,"));
        QVERIFY(without("canonicalize,") != without(""));
    }

    void aCommandKeepsItsFlagsAndWritesNothing() {
        const QStringList command = {mlirCase("matmul.mlir"), "--convert-linalg-to-loops", "--cse",
                                     "--mlir-print-op-generic"};
        COMPARE_MODULES(
            exportOf(QStringList{"export", "--", llvmTool("mlir-opt"), "-o", scratch("own.mlir")} + command),
            run(llvmTool("mlir-opt"), command).out);
        QVERIFY(!QFile::exists(scratch("own.mlir")));
    }

    void aCommandsExportIsWhatItWrites() {
        const QByteArray parts =
            readFile(mlirCase("nested.mlir")) + "// -----\n" + readFile(mlirCase("matmul.mlir"));
        const QString path = writeScratch("parts.mlir", parts);
        for (const QStringList &command : {QStringList{"--cse", "--split-input-file", path},
                                           {"--cse", "--emit-bytecode", path},
                                           {"--mlir-print-elementsattrs-with-hex-if-larger", "9",
                                            "--log-actions-to", scratch("actions"), "--cse", path}})
            COMPARE_MODULES(exportOf(QStringList{"export", "--", llvmTool("mlir-opt")} + command, "a.out"),
                            run(llvmTool("mlir-opt"), command).out);
        QCOMPARE(readFile(path), parts);
    }

    void anUnknownAttributeOnSeveralLinesStaysText() {
        const QString path = writeScratch("lines.mlir", "\"a.b\"() {x = #a.c<one\ntwo>} : () -> ()\n");
        COMPARE_MODULES(cli({"show", path, "--step", "1"}).out,
                        mlirOpt(path, "builtin.module(canonicalize)").out);
    }

    void anOptionOfALaterStageIsNotIgnoredSilently() {
        const QByteArray warning = cli({"steps", mlirCase("matmul.mlir"), "--cpu", "znver4"}).err;
        QVERIFY2(warning.contains("nothing uses --cpu"), warning.constData());
    }

    void filesAsPeopleSaveThemGiveTheSameResult() {
        const QString path = writeScratch(
            "é b.MLIR", "\xEF\xBB\xBF" + readFile(mlirCase("nested.mlir")).replace("\n", "\r\n"));
        const QByteArray expected = mlirOpt(mlirCase("nested.mlir"), "builtin.module(cse)").out;
        COMPARE_MODULES(exportOf({"export", path, "--passes=-p builtin.module(cse)"}), expected);
        const QByteArray bytecode =
            mlirOpt(mlirCase("nested.mlir"), "builtin.module()", {"--emit-bytecode"}).out;
        COMPARE_MODULES(exportOf({"export", writeScratch("a.mlirbc", bytecode), "--passes=cse"}), expected);
    }

    void compareBisectAndReportFindThePass() {
        const QByteArray compared =
            cli(matmul("compare", {"--disable", "cse", QString("--against=") + loweringToLlvm})).out;
        QVERIFY2(compared.contains("step 6 (cse) made a change that this run did not"), compared.constData());
        const QByteArray bisected = cli(matmul("bisect", {"--test", "grep -q 'linalg\\|affine.for' {}"})).out;
        QVERIFY2(bisected.contains("step 4 (lower-affine on matmul)"), bisected.constData());
        const QByteArray reported = cli(matmul("report", {"--step", "4", "-o", scratch("report")})).out;
        QVERIFY2(reported.contains("Reproduced by the pass alone"), reported.constData());
    }

    void dialectsAreCountedAtEachStep() {
        const QByteArray table = cli(matmul("dialects")).out.simplified();
        QVERIFY2(table.startsWith("0 input func 2, arith 1, linalg 2 1 ") &&
                     table.contains("4 lower-affine func 2, arith 35, scf 10, memref 5 5 "),
                 table.constData());
    }

    void aPassThatFailsCrashesOrHangsIsNamed() {
        const QStringList arguments = {"steps", mlirCase("matmul.mlir")};
        for (const auto &[more, message] : std::initializer_list<std::pair<QStringList, const char *>>{
                 {{"--passes=cse,transform-interpreter"}, "could not find a nested named sequence"},
                 {{"--passes=cse,canonicalize", "--compiler", programThat("kill -SEGV $$")}, "SIGSEGV"}}) {
            const Outcome outcome = cli(arguments + more);
            QCOMPARE(outcome.status, 3);
            QVERIFY2(outcome.err.contains("step 2") && outcome.err.contains(message),
                     outcome.err.constData());
        }
        const Outcome hung = cli(arguments + QStringList{"--passes=cse,canonicalize", "--timeout", "5",
                                                         "--compiler", programThat("exec sleep 100")});
        QCOMPARE(hung.status, 3);
        QVERIFY2(hung.err.contains("canonicalize"), hung.err.constData());
    }

    void badInputIsExplained() {
        const QString good = mlirCase("matmul.mlir");
        for (const auto &[arguments, message] : std::initializer_list<std::pair<QStringList, const char *>>{
                 {{good, "--compiler", "missing-opt"}, "Install the package mlir-22-tools"},
                 {{good, "--passes=csee"}, "Did you mean 'cse'"},
                 {{good, "--passes=--cse --load-pass-plugin=a.so"}, "Give other flags with --cflag"},
                 {{writeScratch("bad.mlir", "func.func @f() {\n  return %x : i32\n}\n")},
                  "bad.mlir:2:10: error"},
                 {{writeScratch("own.mlir", "tt.func @f() {\n}\n")}, "this dialect with --compiler"}}) {
            const Outcome outcome = cli(QStringList{"steps"} + arguments);
            QCOMPARE(outcome.status, 1);
            QVERIFY2(outcome.err.contains(message), outcome.err.constData());
        }
    }

    void aDocumentRunsAnotherProgramOnlyWithConsent() {
        const QString plain = scratch("plain.irscope");
        const QString own = scratch("own.irscope");
        QCOMPARE(cli(matmul("save", {"--disable", "cse", "--llvm-passes=default<O1>", "-o", plain})).status,
                 0);
        QCOMPARE(cli(matmul("save", {"--compiler", programThat(":"), "-o", own})).status, 0);
        const QString writing = scratch("writing.irscope");
        QCOMPARE(cli({"save", mlirCase("matmul.mlir"),
                      "--passes=--snap''shot-op-locations=filename=" + scratch("snapshot"), "-o", writing})
                     .status,
                 0);
        forgetConsent();
        QVERIFY(exportOf({"export", writing}).contains("run the pass snapshot-op-locations"));
        COMPARE_MODULES(exportOf({"export", plain}), exportOf(matmul("export", {"--disable", "cse"})));
        const QByteArray refusal = exportOf({"export", own});
        QVERIFY2(refusal.contains("run the compiler"), refusal.constData());
    }
};

QTEST_GUILESS_MAIN(MlirRuns)
#include "mlir_runs.moc"
