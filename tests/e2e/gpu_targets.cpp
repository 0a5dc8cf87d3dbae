/// The targets opencl and vulkan on the command line. Whether kernels compute the right thing is tested in
/// tests/gpu.
#include "support/difference.h"
#include "support/spirv_fixture.h"

#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

const QStringList &kernelNames() {
    static const QStringList names = {"saxpy",    "stencil",    "reduce_sum",         "histogram",
                                      "matmul",   "mandelbrot", "shifted_difference", "smooth",
                                      "apply_op", "shade"};
    return names;
}

QStringList vulkan(const QStringList &more = {}) {
    return QStringList{caseFile("kernels.cl"), "--target", "vulkan"} + more;
}

QJsonArray stepsOf(const QStringList &arguments) {
    return cliJson(QStringList{"steps"} + arguments)["steps"].toArray();
}

/// The number of the first step of a pass, on a kernel if one is given.
QString stepOf(const QJsonArray &steps, const QString &pass, const QString &kernel = {}) {
    for (const QJsonValueConstRef step : steps)
        if (step[u"pass"] == pass && step[u"kernel"].toString() == kernel)
            return QString::number(step[u"index"].toInt());
    qFatal("there is no step of %s", qPrintable(pass));
}

/// The validator's complaint.
QByteArray faultOf(const QByteArray &module, const QString &environment = "vulkan1.3") {
    const Outcome outcome = run("spirv-val", {"--target-env", environment, "-"}, module);
    return outcome.status == 0 ? "" : "invalid: " + outcome.err;
}

QByteArray textOf(const QByteArray &module) {
    return khronos("spirv-dis", {"-"}, module);
}

} // namespace

class Targets : public QObject {
    Q_OBJECT

private slots:
    void eachKernelGetsAValidFile_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("environment");
        QTest::newRow("plain") << QStringList() << "vulkan1.3";
        QTest::newRow("Vulkan 1.1") << QStringList{"--vulkan-version", "1.1"} << "vulkan1.1";
        QTest::newRow("Vulkan 1.2 and -O")
            << QStringList{"--vulkan-version", "1.2", "--spirv-passes=-O"} << "vulkan1.2";
        QTest::newRow("after O2") << QStringList{"--passes=default<O2>"} << "vulkan1.3";
        QTest::newRow("from within O2")
            << QStringList{"--passes=default<O2>", "--step", "700"} << "vulkan1.3";
    }

    void eachKernelGetsAValidFile() {
        QFETCH(QStringList, options);
        QFETCH(QString, environment);
        const QString stem = scratch(QTest::currentDataTag());
        const QJsonObject result = cliJson(QStringList{"export", "-o", stem + ".spv"} + vulkan(options));
        QCOMPARE(result["error"].toString(), "");
        QCOMPARE(result["files"].toArray().size(), kernelNames().size());
        for (const QString &kernel : kernelNames()) {
            const QByteArray module = readFile(stem + '.' + kernel + ".spv");
            QCOMPARE(faultOf(module, environment), "");
            QCOMPARE(textOf(module).count("OpEntryPoint"), 1);
            QVERIFY(textOf(module).contains("OpEntryPoint GLCompute %" + kernel.toUtf8() + ' '));
        }
    }

    void earlierKernelsLeaveNoTraceInALaterOne() {
        QString code;
        for (int n = 2; n < 60; ++n)
            code += QString("kernel void k%1(global int *a) { int i = get_global_id(0);\n"
                            "  for (int j = 0; j < a[i] / %1; ++j) if (a[j] > %1) a[i + 1] += j; }\n")
                        .arg(n);
        const QStringList arguments = {writeScratch("many.cl", code.toUtf8()), "--target", "vulkan"};
        QCOMPARE(cliJson(QStringList{"export", "-o", scratch("many.spv")} + arguments)["error"].toString(),
                 "");
        QCOMPARE(readFile(scratch("many.k59.spv")), exported(arguments + QStringList{"--kernel", "k59"}));
    }

    void askingForDirectAccessKeepsHelpers() {
        QVERIFY(!textOf(exported(vulkan({"--kernel", "smooth"}))).contains("OpFunctionCall"));
        const QByteArray module =
            exported(vulkan({"--kernel", "smooth",
                             "--passes=function(sroa),map-resources,direct-resource-access<specialize>"}));
        QCOMPARE(faultOf(module), "");
        QVERIFY(textOf(module).contains("OpFunctionCall"));
    }

    void aPlainFunctionIsExportedByItsOwnName() {
        const QString path = writeScratch("twice.c", "int twice(int in) { return 2 * in; }\n");
        const QByteArray module = exported(
            {path, "--target", "vulkan", "--passes=wrap-kernels<kernel=twice>", "--kernel", "twice"});
        QCOMPARE(faultOf(module), "");
        QVERIFY(textOf(module).contains("\"entry_twice\""));
    }

    void openClHasOneModule() {
        const QByteArray module = exported({caseFile("kernels.cl"), "--target", "opencl"});
        QCOMPARE(faultOf(module, "spv1.6"), "");
        QCOMPARE(textOf(module).count("OpEntryPoint Kernel"), kernelNames().size());
        QCOMPARE(faultOf(exported({caseFile("spirv64-export-invalid.ll"), "--target", "opencl"}), "spv1.6"),
                 "");
    }

    void theBackEndMakesWhatLlcMakesOfTheLoweredModule() {
        const QStringList arguments = {caseFile("kernels.cl"), "--target", "opencl"};
        const Outcome llc =
            run(llvmTool("llc"), {"-O2", "-disable-lsr", "-filetype=obj"}, exported(arguments, "bc"));
        QCOMPARE(llc.status, 0);
        COMPARE_MODULES(exported(arguments), llc.out);
    }

    void theTimelineTakesKernelsInModuleOrder() {
        const QJsonArray steps = stepsOf(vulkan({"--spirv-passes=--strip-debug"}));
        QStringList kernels = strings(steps, "kernel");
        const qsizetype first = kernels.indexOf(kernelNames().front());
        QVERIFY(strings(steps, "pass").first(first).contains("legalize-vulkan"));
        QCOMPARE(strings(steps, "pass").value(first), "spirv-backend");
        QCOMPARE(strings(steps, "pass").back(), "strip-debug");
        QCOMPARE(kernels.count(""), first);
        kernels.erase(std::unique(kernels.begin(), kernels.end()), kernels.end());
        QCOMPARE(kernels.sliced(1), kernelNames());
    }

    void eachStepShowsItsOwnModule() {
        const QJsonArray steps = stepsOf(vulkan());
        const QString backEnd = stepOf(steps, "spirv-backend", "reduce_sum");
        const auto shown = [](const QStringList &options) {
            return cli(QStringList{"show"} + vulkan(options)).out;
        };
        const QByteArray module = textOf(exported(vulkan({"--kernel", "reduce_sum"})));
        QVERIFY(module.contains("OpEntryPoint GLCompute %reduce_sum"));
        QCOMPARE(shown({"--step", backEnd}), module);
        QVERIFY(shown({"--step", stepOf(steps, "legalize-vulkan")}).contains("define void @reduce_sum"));
        QVERIFY(shown({"--step", backEnd, "--function", "saxpy"}).startsWith("%saxpy = OpFunction"));
        QVERIFY(shown({"--step", backEnd, "--function", "shade"}).contains("define void @shade"));
    }

    void aStepLeavesOutOnlyLaterOptimisations() {
        const QStringList optimised =
            vulkan({"--passes=function(sroa),cgscc(inline),function(gvn)", "--kernel", "stencil",
                    "--spirv-passes=--strip-debug --compact-ids"});
        const QJsonArray steps = stepsOf(optimised.first(4) << optimised.back());
        const auto at = [&](const QString &step) {
            return exported(optimised + QStringList{"--step", step});
        };
        QCOMPARE(at("0"), exported(vulkan({"--kernel", "stencil"})));
        QCOMPARE(at(QString::number(stepOf(steps, "inline").toInt() - 1)),
                 exported(vulkan({"--kernel", "stencil", "--passes=function(sroa)"})));
        const QByteArray emitted = exported(optimised.first(6));
        QCOMPARE(at(stepOf(steps, "legalize-vulkan")), emitted);
        QCOMPARE(at(stepOf(steps, "spirv-backend", "stencil")), emitted);
        QCOMPARE(at(stepOf(steps, "strip-debug", "stencil")), spirvOpt(emitted, {"--strip-debug"}));
        QCOMPARE(exported(optimised), spirvOpt(emitted, {"--strip-debug", "--compact-ids"}));
    }

    void aSkipIsOfOneKernelsStep() {
        const QStringList stripped = vulkan({"--spirv-passes=--strip-debug"});
        const QStringList skipping =
            stripped + QStringList{"--skip", stepOf(stepsOf(stripped), "strip-debug", "matmul")};
        QVERIFY(textOf(exported(skipping + QStringList{"--kernel", "matmul"})).contains("OpName"));
        QVERIFY(!textOf(exported(skipping + QStringList{"--kernel", "smooth"})).contains("OpName"));
    }

    void reflectionAgreesWithTheDisassembly() {
        const QString path = scratch("saxpy.json");
        const QString text = textOf(exported(vulkan({"--kernel", "saxpy", "--reflect", path})));
        const QJsonObject json = QJsonDocument::fromJson(readFile(path)).object();
        const auto all = [&](const char *pattern) {
            QStringList found;
            for (const QRegularExpressionMatch &match : QRegularExpression(pattern).globalMatch(text))
                found << match.captured(1);
            found.sort();
            return found;
        };
        QCOMPARE(strings(json["bindings"], "binding"), all("Binding (\\d+)"));
        QCOMPARE(strings(json["bindings"], "set"), QStringList({"0", "0"}));
        QCOMPARE(strings(json["entry_points"], "name"), QStringList{"saxpy"});
        QCOMPARE(json["entry_points"][0]["workgroup_size"].toVariant().toStringList().join(' '),
                 all("LocalSize (.*)").value(0));
        // float a, uint n
        QCOMPARE(strings(json["push_constants"][0]["members"], "offset"), QStringList({"0", "4"}));

        QVERIFY(!exported({caseFile("light.frag"), "--passes=", "--reflect", path}).isEmpty());
        QCOMPARE(strings(QJsonDocument::fromJson(readFile(path))["entry_points"], "stage"),
                 QStringList{"fragment"});
    }

    void aComplaintAppearsAtTheStepWhereItArises_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("pass");
        QTest::addColumn<QString>("complaint");
        QTest::newRow("no legalising")
            << QStringList{caseFile("spirv64-export-invalid.ll"), "--target", "opencl", "--disable",
                           "legalize-vectors"}
            << "spirv-backend" << "Illegal number of components (5) for TypeVector";
        QTest::newRow("no instruction")
            << QStringList{caseFile("spirv64-export-fatal.ll"), "--target", "opencl", "--passes="}
            << "spirv-backend" << "G_READCYCLECOUNTER";
        QTest::newRow("no entry point")
            << vulkan({"--disable", "map-resources"}) << "legalize-vulkan" << "map-resources";
        QTest::newRow("not legalised")
            << vulkan({"--disable", "legalize-vulkan"}) << "spirv-backend" << "on the module of saxpy";
    }

    void aComplaintAppearsAtTheStepWhereItArises() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, pass);
        QFETCH(QString, complaint);
        const QJsonObject result = cliJson(QStringList{"steps"} + arguments);
        QCOMPARE(strings(result["steps"], "pass").back(), pass);
        QCOMPARE(strings(result["steps"], "status").back(), "failed");
        QVERIFY2(result["error"].toString().contains(complaint), qPrintable(result["error"].toString()));
        QVERIFY(cli(QStringList{"export", "-o", scratch("never.spv")} + arguments).status > 0);
        QCOMPARE(QDir(scratch("")).entryList({"never*"}), QStringList());
    }

    void aRefusedExportNamesTheCauseAndLeavesTheOldFile_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("cause");
        QTest::newRow("lowering") << QStringList{"--kernel", "saxpy", "--disable", "reg2mem"}
                                  << "reg2mem is switched off";
        QTest::newRow("back end") << QStringList{"--disable", "spirv-backend"}
                                  << "spirv-backend is switched off";
        QTest::newRow("kernel") << QStringList{"--kernel", "saxpi"} << "Did you mean 'saxpy'";
        QTest::newRow("step") << QStringList{"--step", "99999"} << "there is no step 99999";
        QTest::newRow("flag") << QStringList{"--spirv-passes=--cpp"} << "Did you mean '--ccp'";
        QTest::newRow("reflection") << QStringList{"--kernel", "saxpy", "--reflect", scratch("no/such.json")}
                                    << "such.json: cannot write it";
    }

    void aRefusedExportNamesTheCauseAndLeavesTheOldFile() {
        QFETCH(QStringList, options);
        QFETCH(QString, cause);
        const QString path = writeScratch("old.spv", "old");
        const Outcome outcome = cli(QStringList{"export", "-o", path} + vulkan(options));
        QCOMPARE(outcome.status, 1);
        QVERIFY2(QString(outcome.err).contains(cause), outcome.err);
        QCOMPARE(readFile(path), "old");
        QCOMPARE(QDir(scratch("")).entryList({"old*"}), QStringList{"old.spv"});
    }
};

QTEST_GUILESS_MAIN(Targets)
#include "gpu_targets.moc"
