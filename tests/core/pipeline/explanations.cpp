/// Every pass that a preset or a target can run has an explanation.
#include "pipeline/explanations.h"

#include "client/query_worker.h"
#include "pipeline/edit.h"
#include "pipeline/presets.h"
#include "support/programs.h"
#include "workspace/options.h"

#include <QRegularExpression>
#include <QTest>

#include <set>

using namespace irscope;
using namespace irscope::test;

namespace {

constexpr const char *loop = R"(define void @count(ptr %to, i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  store volatile i32 %i, ptr %to
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}
)";

constexpr const char *kernel = R"(target triple = "spirv64-unknown-unknown"
define spir_kernel void @clear(ptr addrspace(1) %to) {
  store i32 0, ptr addrspace(1) %to
  ret void
}
)";

constexpr const char *shader = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%action = OpTypeFunction %void
%main = OpFunction %void None %action
%entry = OpLabel
OpReturn
OpFunctionEnd
)";

} // namespace

class Explanations : public QObject {
    Q_OBJECT

private slots:
    void everyPassOfAPresetOrTargetHasOne_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("target");
        QTest::addColumn<int>("level");
        const QString forCpu = writeScratch("loop.ll", loop);
        const QString forGpu = writeScratch("kernel.ll", kernel);
        const auto row = [](const QString &file, const QString &passes, const QString &target = {},
                            int level = 2) {
            QTest::addRow("%s %s %d", qPrintable(passes), qPrintable(target), level)
                << file << passes << target << level;
        };
        for (const Language language : {Language::Llvm, Language::Spirv})
            for (const Preset &preset : presetsFor(language))
                if (const QString text = QString::fromStdString(std::string(preset.text)); !text.isEmpty())
                    row(language == Language::Llvm ? forCpu : writeScratch("shader.spvasm", shader), text);
        row(forGpu, "", "opencl");
        row(forGpu, "", "vulkan");
        row(forGpu, "map-resources,direct-resource-access", "vulkan");
        for (const char *target : {"x86_64-linux-gnu", "aarch64-linux-gnu"})
            for (int level = 0; level <= 3; ++level)
                row(forCpu, "", target, level);
    }

    void everyPassOfAPresetOrTargetHasOne() {
        QFETCH(QString, file);
        QFETCH(QString, passes);
        QFETCH(QString, target);
        QFETCH(int, level);
        const Input input{.name = file.toStdString(),
                          .format = file.endsWith(".ll") ? Input::Format::Ir : Input::Format::Spirv,
                          .bytes = readFile(file).toStdString()};
        Settings settings = settingsFor(
            input, {.passes = passes.toStdString(), .settings = {.target = {target.toStdString()}}});
        settings.codegenLevel = level;
        Document document;
        document.open(input, settings);
        document.start();
        document.wait();
        QCOMPARE(document.failure().value_or(Failure{}).message, std::string());

        const Pipeline &pipeline = document.settings().pipeline;
        QVERIFY(!pipeline.passes.empty());
        QStringList lacking;
        forEachNode(pipeline.passes, [&](const PassNode &node) {
            if (explain(node).empty())
                lacking << QString::fromStdString(node.name);
        });
        const Trace &trace = *document.run()->trace();
        for (StepIndex step{1}; step <= trace.latest(); step = next(step))
            if (const std::string &pass = trace[trace[step].start.pass];
                explain(pass, input.language()).empty())
                lacking << QString::fromStdString(pass);
        lacking.removeDuplicates();
        QVERIFY2(lacking.isEmpty(), qPrintable(lacking.join(' ')));
    }

    void eachIsOneOrTwoSentences() {
        static const QRegularExpression end(R"(\.( |$))");
        for (const Language language : {Language::Llvm, Language::Spirv}) {
            std::set<std::string_view> seen;
            for (const auto &[pass, explanation, source] : passDescriptionsFor(language)) {
                const QString text = QString::fromUtf8(explanation);
                QVERIFY2(seen.insert(pass).second, qPrintable(text));
                QVERIFY2(text.front().isUpper() && text.endsWith('.') && text.count(end) <= 2,
                         qPrintable(text));
            }
        }
    }

    void theCatalogueCarriesThem() {
        QueryWorker worker;
        std::vector<CataloguedPass> passes;
        worker.catalogue({}, [&](Result<record::Catalogue> catalogue) { passes = catalogue->passes; });
        QVERIFY(QTest::qWaitFor([&] { return !passes.empty(); }, 120'000));
        std::set<std::string> ofUnrolling;
        for (const CataloguedPass &pass : passes) {
            QCOMPARE(pass.summary, std::string(explain(pass.name, pass.language)));
            QVERIFY2(pass.language == Language::Llvm || !pass.summary.empty(), pass.name.c_str());
            if (pass.name == "loop-unroll")
                ofUnrolling.insert(pass.summary);
        }
        QCOMPARE(ofUnrolling.size(), 2U); // LLVM's and spirv-opt's
    }
};

QTEST_GUILESS_MAIN(Explanations)
#include "explanations.moc"
