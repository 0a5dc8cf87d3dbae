/// The recorder against opt's own dumps: at every step, the text rebuilt from the trace is what LLVM prints.
#include "document/files.h"
#include "document/run.h"
#include "model/listing.h"
#include "support/cli.h"

#include <QProcess>
#include <QTest>

#include <unordered_map>

using namespace irscope;
using namespace irscope::test;

namespace {

using Definitions = std::function<std::string(const std::string &number)>;

/// Replaces each `!7` and `#3` by what `define` says it stands for, with the numbers in that left out.
std::string withoutNumbers(std::string_view text, const Definitions &define = nullptr) {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t sigil = std::min(text.find_first_of("!#", at), text.size());
        const std::size_t end = std::min(text.find_first_not_of("0123456789", sigil + 1), text.size());
        result += text.substr(at, std::min(sigil + 1, text.size()) - at);
        if (define && end > sigil + 1)
            result += '<' + withoutNumbers(define(std::string(text.substr(sigil, end - sigil)))) + '>';
        at = end;
    }
    return result;
}

/// One of opt's dumps: its functions and globals in order, and what its numbers stand for.
struct Dump {
    std::vector<std::string> parts;
    std::unordered_map<std::string, std::string> definitions;
    bool isModule = false;
    bool inPart = false;

    void add(std::string_view line) {
        isModule |= line.starts_with("; ModuleID");
        const bool opens = line.starts_with("; Function Attrs") || line.starts_with("define ");
        if (inPart || opens || line.starts_with("declare ") || line.starts_with('@')) {
            (inPart ? parts.back() : parts.emplace_back()).append(line).push_back('\n');
            inPart = opens || (inPart && line != "}" && !line.starts_with("declare "));
        } else if (const std::size_t equals = line.find(" = "); equals != line.npos) {
            const std::size_t begin = line.starts_with("attributes ") ? line.find('#') : 0;
            definitions.emplace(line.substr(begin, equals - begin), line.substr(equals + 3));
        }
    }
};

class Checker {
public:
    explicit Checker(const Trace &trace) : trace_(trace) {}

    /// The first difference, or nothing.
    QString compare(const Dump &dump, StepIndex step) {
        // A dump that is not of the module is of the unit of the step that is about to run.
        const std::span<const ValueId> ids =
            dump.isModule ? trace_.members(step).subspan(1) : trace_[next(step)].start.functions;
        if (ids.size() != dump.parts.size())
            return QStringLiteral("after step %1 there are %2 parts, not %3")
                .arg(number(step))
                .arg(ids.size())
                .arg(dump.parts.size());
        for (std::size_t i = 0; i < ids.size(); ++i) {
            std::pair now(trace_.versionAt(ids[i], step), dump.parts[i]);
            if (checked_[ids[i]] == now)
                continue;
            checked_[ids[i]] = std::move(now);
            const std::string theirs = withoutNumbers(
                dump.parts[i], dump.isModule ? Definitions([&](const std::string &number) {
                    return dump.definitions.contains(number) ? dump.definitions.at(number) : "";
                })
                                             : nullptr);
            const std::string ours = rebuilt(ids[i], step, dump.isModule);
            if (ours == theirs)
                continue;
            const std::size_t at = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
            const std::size_t from = at - std::min<std::size_t>(at, 150);
            return QString::fromStdString("after step " + std::to_string(number(step)) + ":\n" +
                                          ours.substr(from, 250) + "\n-- should be --\n" +
                                          theirs.substr(from, 250));
        }
        return {};
    }

private:
    [[nodiscard]] std::string rebuilt(ValueId id, StepIndex step, bool withDefinitions) const {
        const Listing listing = list(trace_, id, step);
        std::unordered_map<std::string, AnnotationId> annotations;
        for (const Line &line : listing.lines)
            for (const Reference &reference : line.references)
                if (reference.kind == Hole::Kind::Annotation)
                    annotations.emplace(line.text.substr(reference.begin, reference.length),
                                        AnnotationId{reference.id});
        return withoutNumbers(textOf(listing), withDefinitions ? Definitions([&](const std::string &number) {
                                  const std::string text =
                                      annotations.contains(number)
                                          ? define(trace_, annotations.at(number), step).text
                                          : " = ";
                                  return text.substr(text.find(" = ") + 3);
                              })
                                                               : nullptr);
    }

    const Trace &trace_;
    std::unordered_map<ValueId, std::pair<const Version *, std::string>> checked_;
};

} // namespace

class RecorderTest : public QObject {
    Q_OBJECT

private slots:
    void everyStepIsWhatLlvmPrints_data() {
        QTest::addColumn<QString>("module");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("scope");
        // Whole modules show globals, attributes and metadata too, but are too much to print for a large
        // file.
        const QString whole = "-print-module-scope";
        const QString unit = "-print-loop-func-scope";
        QTest::newRow("stb_rect_pack") << unoptimised("stb_rect_pack.c") << "default<O2>" << whole;
        QTest::newRow("stb_rect_pack -g")
            << unoptimised("stb_rect_pack.c", {"-O2", "-g"}) << "default<O1>" << whole;
        QTest::newRow("C++") << unoptimised("shapes.cpp") << "default<O3>" << whole;
        QTest::newRow("C++ -g") << unoptimised("shapes.cpp", {"-O2", "-g"}) << "default<O3>" << whole;
        QTest::newRow("rarities") << source("tests/cases/sources/rarities.ll")
                                  << "globaldce,function(instsimplify)" << whole;
        QTest::newRow("awkward names")
            << source("tests/cases/inputs/awkward-names.ll") << "default<O2>" << whole;
        QTest::newRow("funclets") << source("tests/cases/inputs/funclet-edges.ll") << "default<O2>" << whole;
        QTest::newRow("callbr") << source("tests/cases/inputs/callbr-indirectbr-edges.ll") << "default<O2>"
                                << whole;
        // opt takes minutes to print all of stb_image at every step, so by default this takes its PNG
        // decoder.
        QStringList flags = {"-O2"};
        if (!qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING"))
            flags << "-DSTBI_ONLY_PNG" << "-DSTBI_NO_STDIO" << "-DSTBI_NO_LINEAR";
        QTest::newRow("stb_image") << unoptimised("stb_image.c", flags) << "default<O2>" << unit;
    }

    void everyStepIsWhatLlvmPrints() {
        QFETCH(QString, module);
        QFETCH(QString, passes);
        QFETCH(QString, scope);
        Run recording({*readInput(module), {.pipeline = {.source = passes.toStdString()}}}, {});
        recording.wait();
        QVERIFY2(!recording.failure(), recording.failure() ? recording.failure()->message.c_str() : "");
        const Trace &trace = *recording.trace();

        // The dump before each pass shows the state after the step before, late changes included.
        QProcess opt;
        opt.setStandardErrorFile(scratch("dumps"));
        opt.start(llvmTool("opt"), {"-S", "-load", built("lib/libbuffered-errors.so"), "-passes=" + passes,
                                    "-print-before-all", scope, module, "-o", scratch("result.ll")});
        QVERIFY(opt.waitForFinished(-1) && opt.exitCode() == 0);

        Checker checker(trace);
        std::optional<Dump> dump;
        StepIndex step = StepIndex::Input;
        for (const char *name : {"dumps", "result.ll"}) {
            QFile file(scratch(name));
            QVERIFY(file.open(QIODevice::ReadOnly));
            while (!file.atEnd()) {
                const bool startsResult = file.pos() == 0 && dump;
                const QByteArray line = file.readLine().chopped(1);
                if ((startsResult || line.startsWith("; *** IR Dump")) && dump) {
                    const QString difference = checker.compare(*dump, std::exchange(step, next(step)));
                    QVERIFY2(difference.isEmpty(), qPrintable(difference));
                    dump.reset();
                }
                (dump ? *dump : dump.emplace()).add({line.data(), std::size_t(line.size())});
            }
        }
        QCOMPARE(number(step), number(trace.latest()));
        const QString difference = checker.compare(*dump, step);
        QVERIFY2(difference.isEmpty(), qPrintable(difference));
    }

    /// Nothing but the table of names shows that the last block has changed.
    void aNameThatMovesInALargeFunctionIsSeen() {
        QByteArray text = "define i32 @f(i32 %x) {\n  %first = add i32 %x, 1\n";
        for (int i = 0; i < 100; ++i)
            text += "  br label %b" + QByteArray::number(i) + "\nb" + QByteArray::number(i) + ":\n";
        text += "  %last = mul i32 %x, 3\n  ret i32 %last\n}\n";
        Run recording({*readInput(writeScratch("long.ll", text)),
                       {.pipeline = {.source = "function(rename,steal-name)"},
                        .plugins = {built("lib/libfaulty-passes.so").toStdString()}}},
                      {});
        recording.wait();
        const Trace &trace = *recording.trace();
        const auto after = [&](std::uint32_t step) {
            return QString::fromStdString(textOf(list(trace, trace.functions().at(0), StepIndex{step})));
        };
        QVERIFY(after(1).contains("%renamed = add") && after(1).contains("%last = mul"));
        QVERIFY(after(2).contains("%1 = add") && after(2).contains("%renamed = mul"));
    }

    void aFunctionKeepsItsHistoryWhenItsTypeChanges() {
        Run recording(
            {*readInput(unoptimised("shapes.cpp")), {.pipeline = {.source = "function(sroa),deadargelim"}}},
            {});
        recording.wait();
        const Trace &trace = *recording.trace();
        const ValueId first = *trace.findFunction("first(int const*, int)", StepIndex::Input);
        QCOMPARE(trace.versionAt(first, StepIndex::Input)->arguments.size(), 2);
        QCOMPARE(trace.versionAt(first, trace.latest())->arguments.size(), 1);
    }
};

QTEST_GUILESS_MAIN(RecorderTest)
#include "recorder.moc"
