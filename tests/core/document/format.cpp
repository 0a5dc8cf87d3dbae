/// The .irscope format: what is written is read, old files stay readable, and damaged ones are refused.
#include "document/format/consent.h"
#include "document/format/includes.h"
#include "document/format/saved_keys.h"
#include "document/format/sharing.h"
#include "document/format/trust.h"
#include "pipeline/edit.h"
#include "pipeline/presets.h"
#include "pipeline/spirv_flags.h"
#include "pipeline/text.h"
#include "support/programs.h"
#include "workspace/opening.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QStringEncoder>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

using Words = std::vector<std::string>;

QByteArray everyKey() {
    return readFile(source("tests/cases/documents/format-1-every-key.irscope"));
}

QByteArray newKeys() {
    return readFile(source("tests/cases/documents/format-2-new-keys.irscope"));
}

SavedDocument everyField() {
    using enum Level;
    const PassNode licm{.id = NodeId{4},
                        .name = "licm",
                        .level = Loop,
                        .originalParents = {{NodeId{9}, "devirt", "4", Scc}},
                        .originalPredecessor = NodeId{2},
                        .moved = true};
    const PassNode loop{.id = NodeId{3},
                        .name = "loop-mssa",
                        .level = Function,
                        .splitGroup = NodeId{3},
                        .inner = Loop,
                        .children = {licm}};
    const PassNode sroa{NodeId{2}, "sroa", "modify-cfg", Function, false, 1, "a limit"};
    const Pipeline pipeline{
        .source = "function(sroa<modify-cfg>,loop-mssa(licm))",
        .expanded = true,
        .passes = {{.id = NodeId{1},
                    .name = "function",
                    .splitGroup = NodeId{1},
                    .inner = Function,
                    .children = {sroa, loop}},
                   {.id = NodeId{5}, .name = "legalize-vulkan", .stage = Stage::Lower},
                   {.id = NodeId{6}, .name = "spirv-backend", .stage = Stage::Generate, .required = true},
                   {.id = NodeId{8}, .name = "ccp", .stage = Stage::OptimiseSpirv}},
        .expandedText = "function(sroa,loop-mssa(licm))",
        .expandedNames = {"sroa", "licm"},
        .lastId = 9,
        .spirvOptions = {"--preserve-bindings"},
        .loweredFor = "vulkan",
        .spirvExpanded = true};
    return {.title = "Größe",
            .input = {.name = "a.cl",
                      .format = Input::Format::OpenCl,
                      .bytes = "\xEF\xBB\xBFkernel void f() {\r\n\t}\n",
                      .compiled = "; compiled"},
            .settings = {.pipeline = pipeline,
                         .skips = {{NodeId{4}, "licm", "f", 3}},
                         .target = {"vulkan"},
                         .cpu = "generic",
                         .features = "+a,-b",
                         .codegenLevel = 1,
                         .compilerFlags = {"-DN=4", "-g"},
                         .plugins = {"/opt/passes.so"},
                         .llvmOptions = {"-inline-threshold=0"},
                         .stripOptnone = true,
                         .verifyEach = true,
                         .vulkanVersion = "1.2",
                         .spirvPasses = "--ccp",
                         .edits = {{{NodeId{2}, "sroa", "g"}, "g", "define void @g() { ret void }"}},
                         .isolation = {"f"}},
            .baseline =
                SavedRun{{.name = "b.comp",
                          .format = Input::Format::Glsl,
                          .bytes = "void main() {}",
                          .compiled = std::string("\x03\x02\x23\x07\0\xFF", 6)},
                         {.pipeline = {.source = "-O", .language = Language::Spirv}, .codegenLevel = 2}},
            .selection = {StepKey{NodeId{2}, "sroa", "f", 1}, StepKey{NodeId{3}, "lcssa", "g"}, true, "f",
                          "entry", "sum", "cfg"},
            .notes = {{"First", "Two\n\"lines\"", {.step = StepKey(), .pane = "stepsPane"}}}};
}

Settings opened(Settings settings) {
    Document document;
    document.open({"a.ll", "", Input::Format::Ir, "target triple = \"x86_64-linux-gnu\"\ndeclare void @f()"},
                  std::move(settings));
    document.start();
    document.wait();
    return document.settings();
}

class Chance {
public:
    std::size_t below(std::size_t limit) { return engine_() % limit; }

    std::string text() {
        static const Words pieces = {"a",    "\n",   "\r\n", "\"",           "\\",
                                     "\t",   "ö",    "😀",   "\xEF\xBB\xBF", "\xEF\xBF\xBF",
                                     "\x01", "\x7F", " ",    "\xE2\x80\xA8"};
        std::string result;
        for (std::size_t count = below(8); count > 0; --count)
            result += below(20) == 0 ? std::string(1 + below(90), static_cast<char>(below(256)))
                                     : pieces[below(pieces.size())];
        return result;
    }

    StepKey key() { return {NodeId(below(9)), text(), text(), std::uint32_t(below(3))}; }

    void edit(Pipeline &pipeline) {
        static const std::vector<CataloguedPass> passes = {{"globaldce"},
                                                           {"inline", "", Level::Scc},
                                                           {"gvn", "", Level::Function},
                                                           {"licm", "", Level::Loop},
                                                           {"indvars", "", Level::Loop}};
        std::vector<NodeId> ids;
        forEachNode(pipeline.passes, [&](const PassNode &node) { ids.push_back(node.id); });
        const NodeId id = ids.empty() ? NodeId::None : ids[below(ids.size())];
        const InsertPoint gap =
            ids.empty() ? InsertPoint() : *insertPointBefore(pipeline, ids[below(ids.size())]);
        const std::function<void()> edits[] = {[&] { addPass(pipeline, passes[below(passes.size())], gap); },
                                               [&] { moveNode(pipeline, id, gap); },
                                               [&] { moveNodeByOne(pipeline, id, below(2) == 0 ? 1 : -1); },
                                               [&] { removeNode(pipeline, id); },
                                               [&] { setEnabled(pipeline, id, false); },
                                               [&] { setParameters(pipeline, id, text()); }};
        edits[below(std::size(edits))]();
    }

private:
    QRandomGenerator engine_{10};
};

std::string complaintAbout(const QByteArray &text) {
    const Result<SavedDocument> saved = parseSaved(text, "d.irscope");
    return saved ? "" : saved.failure().message;
}

} // namespace

class FormatTest : public QObject {
    Q_OBJECT

private slots:
    // Some of the passes write files.
    void initTestCase() { QVERIFY(QDir::setCurrent(scratch(""))); }

    void formatOneMeansWhatItAlwaysDid() {
        QCOMPARE(complaintAbout(everyKey()), "");
        QVERIFY(*parseSaved(everyKey(), "") == everyField());
        const QByteArray withoutRepair =
            everyKey().replace(R"({"id": 7, "name": "mend", "stage": "repair"},)", "");
        QCOMPARE(QJsonDocument::fromJson(serialize(everyField(), 1)), QJsonDocument::fromJson(withoutRepair));
    }

    void vulkanStagesOfFormatOneKeepTheirEditsAndNotes() {
        QJsonObject json =
            QJsonDocument::fromJson(readFile(source("tests/cases/documents/format-1-vulkan.irscope")))
                .object();
        const auto step = [](int node, const char *pass) {
            return QJsonObject{{"node", node}, {"pass", pass}, {"unit", "k"}};
        };
        QJsonObject settings = json["settings"].toObject();
        settings["vulkan_version"] = "1.1";
        settings["skips"] = QJsonArray{step(10, "simplifycfg"), step(21, "structurizecfg")};
        json["settings"] = settings;
        json["baseline"] = QJsonObject{{"input", json["input"]}, {"settings", settings}};
        json["selection"] = QJsonObject{{"step", step(24, "repair-barriers")}, {"base", step(9, "sroa")}};
        json["notes"] = QJsonArray{
            QJsonObject{{"text", "Nested"}, {"place", QJsonObject{{"step", step(21, "structurizecfg")}}}}};
        const Result<SavedDocument> saved = parseSaved(QJsonDocument(json).toJson(), "");
        QVERIFY(saved);
        QVERIFY(saved->selection.step == StepKey(NodeId{22}, "spirv-backend", "k"));
        QVERIFY(saved->selection.base == StepKey(NodeId{9}, "sroa", "k"));
        QVERIFY(saved->notes.at(0).bookmark.step == StepKey(NodeId{18}, "mem2reg", "k"));
        QVERIFY(saved->settings.skips == std::vector{StepKey(NodeId{10}, "simplifycfg", "k")});
        QCOMPARE(saved->settings.pipeline.passes.back().name, "spirv-backend");
        QCOMPARE(findNode(saved->settings.pipeline, NodeId{12})->parameters, "storage-bits=16");
        QVERIFY(saved->baseline->settings == saved->settings);

        Document document;
        document.open(saved->input, saved->settings);
        document.start();
        document.wait();
        QVERIFY(document.settings().skips == saved->settings.skips);
    }

    void openClStagesOfFormatOneGainTheirLegalisation() {
        const Result<SavedDocument> saved = parseSaved(R"({"format": "irscope", "version": 1,
            "input": {"name": "a.ll", "text": ""},
            "settings": {"target": "opencl", "pipeline": {"opened": true, "last_id": 2, "lowered_for": "opencl",
                "passes": [{"id": 1, "name": "legalize-vectors", "stage": "lower"},
                           {"id": 2, "name": "spirv-backend", "stage": "generate"}]}}})",
                                                       "");
        QVERIFY(saved);
        QCOMPARE(printPipeline(saved->settings.pipeline.passes),
                 "legalize-vectors,legalize-opencl,spirv-backend");
        QCOMPARE(findNode(saved->settings.pipeline, NodeId{2})->name, "spirv-backend");
    }

    void formatTwoHoldsACommand() {
        const SavedDocument saved{
            .input = {.name = "lib.rs",
                      .format = Input::Format::Rust,
                      .bytes = "pub fn f() {}",
                      .compiled = "; compiled"},
            .settings = {.pipeline = {.source = "default<O3>", .llvmExpanded = true},
                         .command = {"rustc", "-O", "lib.rs"},
                         .directory = "~/crate",
                         .environment = {"RUSTC_BOOTSTRAP=1"},
                         .compiler = "/usr/bin/rustc",
                         .module = "cgu.0",
                         .entry = "main:frag",
                         .shaders = {{"a.frag", "", Input::Format::Glsl, "void main() {}"}},
                         .spirvTools = "/opt/sdk",
                         .llvmPasses = "sroa"},
            .baseline = SavedRun{{"link", "", Input::Format::Command},
                                 {.pipeline = {.source = "default<O2>"}, .command = {"ld.lld", "a.o"}}},
            .selection = {.comparesRuns = true, .function = "f", .againstFunction = "g"},
            .notes = {{.exercise = Exercise{.choices = {"Yes", "No"},
                                            .answer = 2,
                                            .explanation = "Why",
                                            .bookmark = Bookmark{.function = "f"}}},
                      {.exercise = Exercise{.goal = {{Condition::Subject::Final, "f", "ret", "call"}},
                                            .keepsChanges = true}}}};
        QCOMPARE(complaintAbout(newKeys()), "");
        QVERIFY(*parseSaved(newKeys(), "") == saved);
        QCOMPARE(QJsonDocument::fromJson(serialize(saved)), QJsonDocument::fromJson(newKeys()));
        QVERIFY(complaintAbout(newKeys().replace(R"("command": ["ld.lld", "a.o"],)", ""))
                    .find("baseline.settings.command") != std::string::npos);
        QVERIFY(complaintAbout(newKeys().replace(R"("answer": 2)", R"("answer": 3)"))
                    .find("notes[0].exercise.answer: expected the number of a choice") != std::string::npos);
        QVERIFY(complaintAbout(newKeys().replace(R"("choices": ["Yes", "No"], )", ""))
                    .find("notes[0].exercise: it needs either choices or a goal") != std::string::npos);
    }

    void sourceOfFormatOneKeepsOptsPassesAndItsConsent() {
        const QByteArray settings = R"({
  "format": "irscope",
  "version": 1,
  "input": {"name": "", "kind": "c", "text": ""},
  "settings": {
    "codegen_level": 2,
    "vulkan_version": "1.3",
    "plugins": ["/a.so"],
    "pipeline": {"source": "default<Os>"}
  }
}
)";
        Result<SavedDocument> saved =
            parseSaved(QByteArray(settings).replace(R"("name": "")", R"("name": "a.c")"), "");
        QVERIFY(saved);
        QCOMPARE(saved->settings.pipeline.source, "module(default<Os>)");
        // Version 1 hashed these four parts: the settings, the source, the module and the folder.
        const QByteArray parts = QByteArray::number(settings.size()) + ':' + settings + "0:0:0:";
        QCOMPARE(consentKeyOf(takeRun(*saved)),
                 QCryptographicHash::hash(parts, QCryptographicHash::Sha256).toHex());
    }

    void everyKeyIsInTheKeptFileAndInTheManual() {
        const QByteArray kept = everyKey() + newKeys();
        const QByteArray manual = readFile(source("docs/documents.md"));
        const auto check = [&](const auto &key) {
            QVERIFY2(kept.contains('"' + QByteArray(key.name) + "\":"), key.name);
            QVERIFY2(manual.contains('`' + QByteArray(key.name) + '`'), key.name);
        };
        std::apply([&](const auto &...values) { (saved_keys::forEachKey(values, check), ...); },
                   std::tuple<SavedDocument, Input, Settings, Pipeline, PassNode, Adaptor, StepKey,
                              FunctionEdit, Note, Bookmark, Exercise, Condition>());
    }

    void keysThatAreLeftOutKeepTheirMeaning() {
        const Result<SavedDocument> saved =
            parseSaved(R"({"format": "irscope", "version": 1, "input": {"name": "a", "text": ""}})", "");
        QVERIFY(saved);
        QCOMPARE(saved->settings.llcLevel(), 2);
        const Settings settings{.stripOptnone = false, .verifyEach = false, .vulkanVersion = "1.3"};
        QVERIFY((*saved == SavedDocument{.input = {"a", "", Input::Format::Ir}, .settings = settings}));
    }

    void filesAsEditorsSaveThemAreTheSame() {
        const QString text = QString::fromUtf8(everyKey());
        const QByteArray wide = QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(text);
        for (const QByteArray &bytes :
             {everyKey().replace("\n", "\r\n"), QByteArray("\xEF\xBB\xBF" + everyKey()), wide,
              QJsonDocument::fromJson(everyKey()).toJson()}) {
            QCOMPARE(complaintAbout(bytes), "");
            QVERIFY(isSavedDocument({"<stdin>", "", Input::Format::Ir, bytes.toStdString()}));
            QVERIFY(parseSaved(bytes, "")->settings == everyField().settings);
        }
    }

    void whatIsWrittenIsRead() {
        std::vector<Settings> starts;
        for (const Preset &preset : presetsFor(Language::Llvm))
            starts.push_back(opened({.pipeline = {.source = std::string(preset.text)}}));
        for (const char *target : {"vulkan", "aarch64-linux-gnu"})
            starts.push_back(opened(
                {.pipeline = {.source = "lto<O3>,module(function(function(sroa)))"}, .target = {target}}));
        Chance chance;
        for (std::size_t round = 0; round < 300; ++round) {
            SavedDocument saved{.title = chance.text(),
                                .input = {'n' + chance.text(), "", Input::Format::C, chance.text()},
                                .settings = starts[round % starts.size()]};
            QVERIFY(saved.settings.pipeline.expanded);
            for (std::size_t edits = chance.below(25); edits > 0; --edits)
                chance.edit(saved.settings.pipeline);
            if (chance.below(2) == 0)
                saved.input.compiled = chance.text();
            saved.settings.compilerFlags = {chance.text(), chance.text()};
            saved.settings.skips = {chance.key()};
            saved.settings.edits = {{chance.key(), chance.text(), chance.text()}};
            saved.selection = {.base = chance.key(), .function = chance.text(), .value = chance.text()};
            saved.notes = {{chance.text(), chance.text(), {chance.key()}}, {}};
            if (chance.below(2) == 0)
                saved.baseline = SavedRun{{"log", "", Input::Format::Log, chance.text()}};
            const QByteArray text = serialize(saved);
            QCOMPARE(complaintAbout(text), "");
            QVERIFY2(*parseSaved(text, "") == saved, qPrintable(QString::number(round)));
        }
    }

    void damageIsNamed_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char *old, const QByteArray &damaged, const char *message) {
            QTest::newRow(message) << everyKey().replace(old, damaged) << message;
        };
        row(R"("version": 1)", R"("version": 3, "new": 0)", "format version 3, from a newer irscope");
        row(R"("version": 1)", R"("version": "1")", "at version: expected a whole number");
        row(R"("irscope")", R"("other")", "not an irscope document");
        row(R"("target")", R"("targit")", "at settings.targit: there is no such key. Did you mean 'target'?");
        row(R"("name": "a.cl",)", "", "at input.name: this key is missing");
        row(R"("opencl")", "3", R"(at input.kind: expected one of "ir", "c")");
        row(R"("opencl")", R"("ir")", "at compiled: only source code");
        row(R"("Two")", "2", "at notes[0].text[0]: expected a string");
        row("AwIjBwD/", "A*", "at baseline.compiled.base64: this is not base64");
        row(R"("occurrence": 3)", R"("occurrence": -3)", "at settings.skips[0].occurrence: expected a whole");
        row(R"("last_id": 9)", R"("last_id": 4294967295)", "pipeline.last_id: expected a whole");
        row(R"("last_id": 9)", R"("last_id": 7)", "pipeline.passes[4].id: ids go from 1 to last_id");
        row(R"("id": 4)", R"("id": 2)", "passes[0].passes[1].passes[0].id: another pass has this id");
        row(R"("stage": "repair")", R"("stage": "lower")", "not in the order of their stages");
        row(R"("level": "loop")", R"("level": "module")", "level: a pass of this level cannot stand here");
        row(R"("name": "loop-mssa")", R"("name": "x")", "inner: only a loop adaptor");
        row(R"("family": 3,)", "", "family: a pass that holds others");
        row(R"("codegen_level": 1)", R"("codegen_level": 4)", "settings.codegen_level");
        row(R"("1.2")", R"("")", "settings.vulkan_version");
        row("--preserve-bindings", "", "pipeline.spirv_options");
        row(R"("cfg")", R"("graph")", "selection.view");
        row(R"("verify_each": true)", R"("verify_each": yes)", "d.irscope:44:");
        row(R"("stage": "lower")",
            QByteArray(R"("passes": [{"id": 1, "name": "", )").repeated(300) + R"("id": 1)" +
                QByteArray("}]").repeated(300),
            "nested more than 128 deep");
        QTest::newRow("brackets") << QByteArray(100'000, '[') << "too deeply nested";
        QTest::newRow("empty") << QByteArray() << "the document is empty";
    }

    void damageIsNamed() {
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        const QString complaint = QString::fromStdString(complaintAbout(text));
        QVERIFY2(complaint.startsWith("d.irscope:") && complaint.contains(message), qPrintable(complaint));
    }

    void aFileThatIsCutShortIsRefused() {
        const QByteArray whole = everyKey().trimmed();
        for (qsizetype size = 1; size < whole.size(); ++size)
            QVERIFY(complaintAbout(whole.left(size)).find("damaged or cut short") != std::string::npos);
    }

    void aMutantIsRefusedOrCanBeWorkedOn() {
        const QString whole = QString::fromUtf8(everyKey());
        QList<QRegularExpressionMatch> values;
        for (const QRegularExpressionMatch &match :
             QRegularExpression("(?<=: )(\"[^\"]*\"|\\w+)").globalMatch(whole))
            values << match;
        const QStringList odd = {"null", "[]", "{}", "0", "1e99", "\"\"", "0.5", "[[1]]"};
        Chance chance;
        int accepted = 0;
        for (int round = 0; round < 4000; ++round) {
            const QRegularExpressionMatch &victim = values[chance.below(values.size())];
            QByteArray text = QString(whole)
                                  .replace(victim.capturedStart(), victim.capturedLength(),
                                           round % 3 == 0 ? odd[chance.below(odd.size())]
                                                          : values[chance.below(values.size())].captured())
                                  .toUtf8();
            if (round % 5 == 0)
                text[chance.below(text.size())] = static_cast<char>(chance.below(256));
            Result<SavedDocument> saved = parseSaved(text, "d.irscope");
            if (!saved) {
                QVERIFY(saved.failure().message.starts_with("d.irscope:"));
                continue;
            }
            ++accepted;
            QCOMPARE(flagsOf(saved->settings.pipeline).empty(), false);
            for (int edits = 0; edits < 5; ++edits)
                chance.edit(saved->settings.pipeline);
            QVERIFY(requiredPermissions(withoutPermissions(takeRun(*saved))).empty());
        }
        QVERIFY(accepted > 500);
    }

    void aDocumentWithSplicedBytesIsRefusedOrReadWhole() {
        std::vector<QByteArray> seeds = {everyKey(), newKeys(),
                                         readFile(source("tests/cases/documents/format-1.irscope"))};
        for (const QFileInfo &lesson : QDir(source("resources/lessons")).entryInfoList(QDir::Files))
            seeds.push_back(readFile(lesson.filePath()));
        Chance chance;
        int accepted = 0;
        for (int round = 0; round < 3000; ++round) {
            QByteArray text = seeds[chance.below(seeds.size())];
            const QByteArray &donor = seeds[chance.below(seeds.size())];
            // Whole lines mostly keep the syntax, and so reach the checks behind it.
            const auto place = [&](const QByteArray &bytes) {
                const auto at = static_cast<qsizetype>(chance.below(bytes.size()));
                return round % 3 == 0 ? at : bytes.lastIndexOf('\n', at) + 1;
            };
            const auto pieceAt = [&](const QByteArray &bytes, qsizetype at) {
                return bytes.mid(at, round % 3 == 0 ? qsizetype(chance.below(9))
                                                    : bytes.indexOf('\n', at) + 1 - at);
            };
            for (std::size_t count = 1 + chance.below(3); count > 0; --count) {
                const qsizetype at = place(text);
                text.replace(at, chance.below(2) == 0 ? 0 : pieceAt(text, at).size(),
                             chance.below(3) == 0 ? QByteArray() : pieceAt(donor, place(donor)));
            }
            Result<SavedDocument> saved = parseSaved(text, "d.irscope");
            if (!saved) {
                const std::string &message = saved.failure().message;
                QVERIFY2(message.starts_with("d.irscope:") && message.find("document") != std::string::npos,
                         message.c_str());
                continue;
            }
            ++accepted;
            const Result<SavedDocument> again = parseSaved(serialize(*saved), "");
            QVERIFY2(again && *again == *saved, text);
            QVERIFY2(requiredPermissions(withoutPermissions(takeRun(*saved))).empty(), text);
        }
        QVERIFY(accepted > 300);
    }

    void onlyTheSystemsHeadersNeedNoConsent() {
        for (const char *harmless : {"#include <stdio.h>\n", "# include <sys/types.h> // a\n#include<vector>",
                                     "// We include this.\nint import;"})
            QVERIFY2(ownIncludes(harmless).empty(), harmless);
        for (const char *own :
             {"#include \"a.h\"", "#include </a.h>", "#include <../a.h>", "#include NAME", "#embed \"a\"",
              "%:include \"a\"", "?\?=include \"a\"", "#inc\\\nlude \"a\"", "# /* a\n */ import \"a\"",
              "#include_next \"a\"", "#if __has_include(\"a\")", "#include <a.h>\r#include \"b\""}) {
            QVERIFY2(ownIncludes(own).size() == 1, own);
        }
    }

    void whatIsDeclinedIsGoneAndComesBack() {
        SavedRun run{
            {"a.c", "", Input::Format::C, "#include \"a.h\"\nint a;"},
            opened({.pipeline = {
                        .source =
                            "dot-callgraph,function(sroa,dot-cfg-only),memprof-use<profile-filename=a>"}})};
        addPass(run.settings.pipeline, {"dce,view-cfg", "", Level::Function}, {});
        run.settings.plugins = {"/a b.so"};
        run.settings.compilerFlags = {"-Xclang", "-a", "-g", "-Xclang", "-b"};
        run.settings.llvmOptions = {"-stats"};
        run.settings.target.name = "x86_64-../a";
        run.settings.cpu = "@a";
        QCOMPARE(
            requiredPermissions(run),
            (Words{"load the plugin '/a b.so'", "give the compiler the flags -Xclang -a -Xclang -b",
                   "give LLVM the options -stats", "give the compiler the target x86_64-../a",
                   "give the compiler the processor @a", "run the pass dot-callgraph, which writes files",
                   "run the pass dot-cfg-only, which writes files",
                   "run the pass memprof-use<profile-filename=a>, which reads a file",
                   "run the pass view-cfg, which starts a program"}));
        QCOMPARE(fileRequestsOf(run), Words{"compile source that reads a file: #include \"a.h\""});
        SavedRun harmless = withoutPermissions(run);
        QCOMPARE(requiredPermissions(harmless), Words());
        QCOMPARE(harmless.settings.compilerFlags, Words{"-g"});
        // The engine takes the tree as it is, so every id keeps its meaning.
        QVERIFY(opened(harmless.settings) == harmless.settings);
        QVERIFY(withPermissionsOf(run, harmless) == run);

        harmless.input.compiled = "; without the flags";
        harmless.settings.llvmOptions = {"-own"};
        setEnabled(harmless.settings.pipeline, NodeId{3}, false);
        run.settings.llvmOptions = {"-stats", "-own"};
        const SavedRun saved = withPermissionsOf(run, harmless);
        setEnabled(run.settings.pipeline, NodeId{3}, false);
        QVERIFY(saved == run);
    }

    void aDeclinedCommandIsHarmlessAndComesBack() {
        const SavedRun run{
            {.name = "a.c", .format = Input::Format::C, .compiled = "; module"},
            {.command = {"ccache", "/opt/clang++", "-O2", "-fplugin=a.so", "-c", "a.c", "-o", "a.o"},
             .directory = "/opt",
             .environment = {"SOURCE_DATE_EPOCH=1", "LD_PRELOAD=a.so"}}};
        QCOMPARE(requiredPermissions(run),
                 (Words{"run the compiler /opt/clang++", "give the compiler -fplugin=a.so",
                        "set the compiler's environment variable LD_PRELOAD=a.so"}));
        const SavedRun harmless = withoutPermissions(run);
        QCOMPARE(harmless.settings.command, (Words{"clang++-22", "-O2", "-c", "a.c", "-o", "a.o"}));
        QCOMPARE(harmless.settings.environment, Words{"SOURCE_DATE_EPOCH=1"});
        QCOMPARE(harmless.input.compiled, "; module");
        QVERIFY(withPermissionsOf(run, harmless) == run);

        const auto needsConsent = [](const char *compiler, const char *flag, Input::Format format) {
            const SavedRun source{{.format = format}, {.compilerFlags = {flag}, .compiler = compiler}};
            return !requiredPermissions(source).empty() &&
                   requiredPermissions(withoutPermissions(source)).empty();
        };
        for (const char *compiler : {"./clang", "/opt/clang", "/usr/../opt/clang", "sh", "/usr/bin/env"})
            QVERIFY2(needsConsent(compiler, "-g", Input::Format::C), compiler);
        for (const char *compiler : {"", "clang-14", "/usr/bin/clang++-22"})
            QVERIFY2(!needsConsent(compiler, "-g", Input::Format::C), compiler);
        QVERIFY(!needsConsent("", "-Copt-level=z", Input::Format::Rust));
        QVERIFY(needsConsent("", "-Clinker=a", Input::Format::Rust));
        QVERIFY(needsConsent("", "--extern=a=liba.so", Input::Format::Rust));
    }

    void aDeclinedCommandRunsOnTheSavedModule() {
        const SavedDocument saved{
            .input = {.name = "a.c",
                      .format = Input::Format::C,
                      .bytes = "#include \"gone.h\"",
                      .compiled =
                          "target triple = \"x86_64-pc-linux-gnu\"\ndefine void @kept() {\n  ret void\n}\n"},
            .settings = {.pipeline = {.source = "default<O1>"},
                         .command = {"/opt/own/clang", "-O1", "-fplugin=a.so", "-c", "a.c"},
                         .directory = "/opt/own"}};
        Result<PreparedInput> prepared =
            prepareInput({.name = "a.irscope", .bytes = serialize(saved).toStdString()}, {});
        QVERIFY(prepared && prepared->requests.size() == 2);
        decline(*prepared, {});
        Document document;
        openRun(document, takeRun(prepared->saved));
        document.start();
        document.wait();
        QCOMPARE(document.failure().value_or(Failure()).message, "");
        QCOMPARE(document.host().command, (Words{"clang-22", "-O1", "-c", "a.c"}));
        QVERIFY(document.host().kind == HostKind::Compiler);
        QVERIFY(document.run()->trace()->findFunction("kept", StepIndex::Input));
    }

    void anEditOfBrokenSourceIsSavedWithoutItsFolder() {
        SavedRun run{.input = {.name = "a.c", .format = Input::Format::C}};
        run.settings.edits = {{.text = R"(!1 = !DIFile(filename: "/home/me/a.c", directory: "/home/me"))"}};
        QCOMPARE(withoutSourceFolders(run).settings.edits.front().text,
                 "!1 = !DIFile(filename: \"a.c\", directory: \"\")");
    }

    void aLogPastTheLimitIsRefused() {
        const QString log = writeScratch("large.log", "");
        QVERIFY(QFile::resize(log, maxSavedLogBytes + 1));
        const QString path = writeScratch("log.irscope", "old");
        const std::optional<Failure> failure =
            writeSaved(path, {.input = {"large.log", "", Input::Format::Log, "", log.toStdString()}});
        QVERIFY(failure && failure->message.find("256 MiB") != std::string::npos);
        QCOMPARE(readFile(path), "old");
    }
};

QTEST_GUILESS_MAIN(FormatTest)
#include "format.moc"
