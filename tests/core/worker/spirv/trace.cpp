/// What the window sees of SPIR-V: the trace, the pipeline tree and the catalogue.
#include "client/query_worker.h"
#include "document/files.h"
#include "pipeline/edit.h"
#include "pipeline/spirv_flags.h"
#include "support/spirv_fixture.h"
#include "syntax/tokens.h"
#include "toolchain/commands/opt_command.h"
#include "workspace/options.h"

#include <QDir>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

void open(Document &document, const Input &input, const std::string &passes) {
    document.open(input, settingsFor(input, {.passes = passes}));
    document.start();
    document.wait();
}

QStringList linesOf(const QString &text) {
    QStringList lines = text.split('\n', Qt::SkipEmptyParts);
    for (QString &line : lines)
        line = line.trimmed();
    return lines;
}

QStringList rebuilt(const Trace &trace, StepIndex step) {
    std::string text;
    for (const ValueId id : trace.members(step))
        text += textOf(listGlobal(trace, id, step));
    return linesOf(QString::fromStdString(text));
}

QStringList functionsIn(const QStringList &lines) {
    const QString text = lines.join('\n');
    const qsizetype begin = text.lastIndexOf('\n', text.indexOf(" = OpFunction "));
    return linesOf(text.sliced(begin, text.lastIndexOf("OpFunctionEnd") - begin));
}

QByteArray lastModule(const Document &document) {
    const std::unique_ptr<Run> run = document.exportAt(lastStep, ExportFormat::Spirv);
    run->wait();
    return QByteArray::fromStdString(run->exported());
}

QByteArray resultOfCommand(const Document &document) {
    khronos("sh", {"-ec", QString::fromStdString(optCommand(document.input(), document.settings()).text)});
    return readFile("output.spv");
}

} // namespace

class Traces : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        qputenv("IRSCOPE_WORKER", built("bin/irscope-worker").toUtf8());
        QVERIFY(QDir::setCurrent(scratch("")));
    }

    void theRebuiltTextIsTheDisassemblyAtEveryStep_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QStringList>("flags");
        QTest::newRow("blur") << "blur.comp" << QStringList();
        QTest::newRow("light") << "light.frag" << QStringList();
        // Source text in a string, with quotes and line breaks, and line numbers among the instructions.
        QTest::newRow("debug information") << "blur.comp" << QStringList{"-g"};
        // The optimiser numbers its scopes anew each time that it writes the module.
        QTest::newRow("shader debug information") << "shader-debug-info.frag" << QStringList{"-gVS"};
    }

    void theRebuiltTextIsTheDisassemblyAtEveryStep() {
        QFETCH(QString, name);
        QFETCH(QStringList, flags);
        const QString shader = writeScratch(name, readFile(caseFile(name)) + "// \"100%\" \\ done\n");
        khronos("glslangValidator",
                flags + QStringList{"-V", "--target-env", "vulkan1.3", shader, "-o", "in.spv"});
        Document document;
        open(document, *readInput("in.spv"), "-O --compact-ids");
        QVERIFY(!document.failure());
        const Trace &trace = *document.run()->trace();
        const std::vector<SpirvFlag> passes = flagsOf(document.settings().pipeline);
        QCOMPARE(number(trace.latest()), passes.size());
        QVERIFY(passes.size() > 40);

        QStringList soFar;
        for (StepIndex step{}; step <= trace.latest(); step = next(step)) {
            if (step != StepIndex::Input)
                soFar << QString::fromStdString(argumentFor(passes[number(step) - 1]));
            const QByteArray module =
                soFar.isEmpty() ? readFile("in.spv") : spirvOpt(readFile("in.spv"), soFar);
            const QStringList expected =
                linesOf("; Version: 1.6\n" + khronos("spirv-dis", {"--no-header", "-"}, module));
            const QStringList actual = rebuilt(trace, step);
            // Names and decorations are listed with what they belong to, so only they may stand elsewhere.
            QCOMPARE(sorted(actual), sorted(expected));
            QCOMPARE(actual.filter(QRegularExpression("^%")), expected.filter(QRegularExpression("^%")));
            QCOMPARE(functionsIn(actual), functionsIn(expected));
        }
    }

    void editsOfThePipelineGiveWhatTheirCommandGives() {
        Document document;
        open(document, *readInput(caseFile("blur.comp")), "--preserve-bindings --legalize-hlsl");
        const QByteArray preset = lastModule(document);
        QCOMPARE(resultOfCommand(document), preset);
        const NodeId inliner = document.settings().pipeline.passes.at(3).id;

        document.edit("move", [&](Settings &settings) { moveNodeByOne(settings.pipeline, inliner, -1); });
        document.edit("add", [&](Settings &settings) {
            addPass(settings.pipeline, {.name = "loop-unroll-partial", .language = Language::Spirv}, {});
            QCOMPARE(addPass(settings.pipeline, {.name = "gvn", .level = Level::Function}, {}), NodeId::None);
        });
        document.wait();
        QVERIFY(!document.toggleSkip(*document.run()->trace(), StepIndex{2}));
        QVERIFY(!isUnedited(document.settings().pipeline));
        const QByteArray edited = lastModule(document);
        QVERIFY(edited != preset);
        QCOMPARE(resultOfCommand(document), edited);
        document.setPipelineText(currentText(document.settings().pipeline));
        QCOMPARE(lastModule(document), edited);

        document.undoStack().setIndex(1);
        document.edit("move back",
                      [&](Settings &settings) { moveNodeByOne(settings.pipeline, inliner, +1); });
        QCOMPARE(currentText(document.settings().pipeline), "--preserve-bindings --legalize-hlsl");
        QCOMPARE(lastModule(document), preset);
    }

    void pastedTextIsKnownByItsContent() {
        const Input pasted{.name = "pasted",
                           .bytes = readFile(caseFile("bindings-collide-after-split.spvasm")).toStdString()};
        QCOMPARE(settingsFor(pasted, {}).pipeline.source, "-O");
        const Input type{.name = "pasted", .bytes = "; OpCapability\n%OpType = type opaque\n"};
        QCOMPARE(type.language(), Language::Llvm);
    }

    void spirvOptTakesEveryPassOfTheCatalogue() {
        QueryWorker worker;
        std::optional<Result<record::Catalogue>> catalogue;
        worker.catalogue({}, [&](Result<record::Catalogue> answer) { catalogue = std::move(answer); });
        QTRY_VERIFY_WITH_TIMEOUT(catalogue && *catalogue, 30'000);
        const QByteArray module = binaryOf(caseFile("switch-64-bit.spvasm"));
        int count = 0;
        for (const CataloguedPass &pass : (*catalogue)->passes) {
            Pipeline pipeline{.language = Language::Spirv};
            if (addPass(pipeline, pass, {}) == NodeId::None || pass.parameters.ends_with("..."))
                continue;
            ++count;
            const Outcome outcome =
                run("spirv-opt", {QString::fromStdString(currentText(pipeline)), "-", "-o", "-"}, module);
            QVERIFY2(outcome.status == 0, pass.name.c_str() + (": " + outcome.err));
        }
        QVERIFY(count > 55);
    }

    void tokensHaveTheirKinds() {
        Document document;
        open(document, *readInput(caseFile("switch-64-bit.spvasm")), "");
        const Trace &trace = *document.run()->trace();
        const Listing main = listGlobal(trace, *trace.findFunction("main", {}), {});
        std::vector<Token::Kind> kinds;
        for (const Token &token : tokenize(main.lines.at(2))) // %14 = OpAccessChain %pointer %io %uint_0
            kinds.push_back(token.kind);
        using enum Token::Kind;
        QCOMPARE(kinds, std::vector({Local, Plain, Opcode, Type, Global, Global}));
    }
};

QTEST_GUILESS_MAIN(Traces)
#include "trace.moc"
