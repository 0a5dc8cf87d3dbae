#include "passes/registry.h"

#include "pipeline/explanations.h"
#include "support/passes_fixture.h"

#include <QTest>

using namespace irscope;
using namespace irscope::test;

class Registry : public QObject {
    Q_OBJECT

private slots:
    void exactlyTheOwnPassesAreMarkedSo() {
        for (const PassInfo &pass : registeredPasses())
            QVERIFY2(isOwnPass(pass.name), std::string(pass.name).c_str());
        const auto isMarked = [](const PassDescription &row) { return isOwnPass(row.pass); };
        QCOMPARE(std::ranges::count_if(passDescriptionsFor(Language::Llvm), isMarked),
                 std::ssize(registeredPasses()));
    }

    void everyPassInTheTableRunsInOptAtItsLevel() {
        QVERIFY(!registeredPasses().empty());
        for (const PassInfo &pass : registeredPasses()) {
            const QString name = QString::fromUtf8(pass.name);
            QVERIFY(!explain(pass.name).empty());
            QCOMPARE(opt(name, "").status, 0);
            QCOMPARE(opt("function(" + name + ")", "").status, pass.onModule ? 1 : 0);
        }
    }

    void pipelinesPrintWithTheirParameters_data() {
        QTest::addColumn<QString>("pipeline");
        QTest::addColumn<QString>("printed");
        QTest::newRow("function pass first") << "block-layout,dce" << "function(block-layout,dce)";
        QTest::newRow("after a module pass")
            << "globaldce,block-layout" << "globaldce,function(block-layout)";
        for (const char *same :
             {"map-resources", "map-resources<local-size=8x4x1;local-elements=32>",
              "map-resources<local-elements=1>", "direct-resource-access",
              "direct-resource-access<specialize>", "legalize-vectors<vulkan>", "raise-allocations",
              "lower-allocations", "lower-allocations<large-buffers;stack-limit=0>", "keep-kernel<name=k>",
              "wrap-kernels<kernel=a;kernel=b;local-size=8x1x1>"})
            QTest::newRow(same) << same << same;
    }

    void pipelinesPrintWithTheirParameters() {
        QFETCH(QString, pipeline);
        QFETCH(QString, printed);
        const Outcome outcome =
            opt(pipeline, "", {"-print-pipeline-passes", "-disable-verify", "-disable-output"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(QString(outcome.out.trimmed()), printed);
    }

    void badParametersAreExplained_data() {
        QTest::addColumn<QString>("element");
        QTest::addColumn<QString>("message");
        QTest::newRow("takes none") << "block-layout<fast>" << "'fast': there is no such parameter";
        QTest::newRow("misspelt") << "direct-resource-access<specialise>" << "the pass takes specialize";
        QTest::newRow("no length") << "map-resources<local-elements>" << "must be a positive number";
        QTest::newRow("negative length") << "map-resources<local-elements=-4>" << "must be a positive number";
        for (const QString limit : {"", "=", "=-1", "=4k", "=2147483648"})
            QTest::addRow("stack-limit%s", qPrintable(limit))
                << "lower-allocations<stack-limit" + limit + ">" << "a number of bytes from 0 to 2147483647";
        for (const QString size : {"8x8", "8x8x1x1", "0x1x1", "axbxc", "", "99999999999x1x1"})
            QTest::addRow("size %s", qPrintable(size))
                << "map-resources<local-size=" + size + ">" << "three positive numbers";
    }

    void badParametersAreExplained() {
        QFETCH(QString, element);
        QFETCH(QString, message);
        const Outcome outcome = opt(element, "");
        QCOMPARE(outcome.status, 1);
        QVERIFY2(QString(outcome.err).contains(message), outcome.err);
        QVERIFY(QString::fromStdString(parameterError(element.toStdString())).contains(message));
    }

    void otherElementsHaveNoParameterError() {
        QVERIFY(parameterError("block-layout").empty());
        QVERIFY(parameterError("sroa<nonsense>").empty());
    }
};

QTEST_GUILESS_MAIN(Registry)
#include "registry.moc"
