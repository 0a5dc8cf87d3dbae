/// The recorder against opt's own dumps: at every step, the text rebuilt from the trace is what LLVM prints.
#include "analysis/diff/comparison.h"
#include "client/run.h"
#include "document/files.h"
#include "model/listing.h"
#include "model/module_text.h"
#include "support/cli.h"

#include <QProcess>
#include <QRegularExpression>
#include <QTest>

#include <map>
#include <set>

using namespace irscope;
using namespace irscope::test;

namespace {

/// Takes the numbers off each `!7` and `#3`, and adds them to `references` with their sigils.
std::string withoutNumbers(std::string_view text, std::vector<std::string> *references = nullptr) {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t sigil = std::min(text.find_first_of("!#", at), text.size());
        const std::size_t end = std::min(text.find_first_not_of("0123456789", sigil + 1), text.size());
        result += text.substr(at, std::min(sigil + 1, text.size()) - at);
        if (references && end > sigil + 1)
            references->emplace_back(text.substr(sigil, end - sigil));
        at = end;
    }
    return result;
}

/// Where two texts first differ; empty if they do not.
std::string difference(const std::string &ours, const std::string &theirs) {
    if (ours == theirs)
        return {};
    const std::size_t at = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
    const std::size_t from = at - std::min<std::size_t>(at, 150);
    return ours.substr(from, 300) + "\n-- should be --\n" + theirs.substr(from, 300);
}

/// Printed IR: its functions and globals in order, and all other lines by what they define.
struct Dump {
    explicit Dump(std::string_view text) {
        for (bool inPart = false; !text.empty();) {
            const std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            const bool opens = line.starts_with("; Function Attrs") ||
                               line.starts_with("; Unknown intrinsic") || line.starts_with("define ");
            if (inPart || opens || line.starts_with("declare ") || line.starts_with('@')) {
                (inPart ? parts.back() : parts.emplace_back()).append(line).push_back('\n');
                inPart = opens || (inPart && line != "}" && !line.starts_with("declare "));
            } else if (line.starts_with("module asm ")) {
                definitions["module asm"].append(line).push_back('\n');
            } else if (const std::size_t equals = line.find(" = "); equals != line.npos && line[0] != ';') {
                const std::size_t begin = line.starts_with("attributes ") ? line.find('#') : 0;
                definitions.emplace(line.substr(begin, equals - begin), line.substr(equals + 3));
            }
        }
    }

    /// Does what LLVM does at the end of a call-graph walk to the functions that the inliner has emptied.
    void eraseDeadFunctions() {
        static const QRegularExpression emptied(
            R"(^define (?:internal|linkonce_odr|available_externally) [^@]*(@[\w.]+)\(.*\n(?:.*:\n)?  unreachable\n}$)",
            QRegularExpression::MultilineOption);
        std::vector<std::string> names;
        std::erase_if(parts, [&](const std::string &part) {
            if (!part.ends_with("  unreachable\n}\n"))
                return false;
            const QRegularExpressionMatch match = emptied.match(QString::fromStdString(part));
            if (match.hasMatch())
                names.push_back(match.captured(1).toStdString());
            return match.hasMatch();
        });
        const auto replace = [](std::string &text, const std::string &old, const char *by) {
            const std::size_t size = text.size();
            for (std::size_t at = 0; (at = text.find(old, at)) != text.npos;)
                text.replace(at, old.size(), by);
            return text.size() != size;
        };
        for (const std::string &name : names) {
            for (std::string &part : parts)
                replace(part, "#dbg_value(ptr " + name + ",", "#dbg_value(ptr poison,");
            for (auto &[key, text] : definitions)
                if (replace(text, "!{ptr " + name + "}", "!{null}"))
                    text.insert(0, "distinct ");
        }
    }

    std::vector<std::string> parts;
    std::map<std::string, std::string> definitions;
};

/// Compares two modules up to the numbering of metadata and attribute groups, following every reference. Ours
/// may list types that are no longer used, and leaves out comdats of the kind "any".
std::string difference(const Dump &ours, const Dump &theirs) {
    std::vector<std::pair<std::string, std::string>> pending;
    const auto compare = [&](const std::string &our, const std::string &their) {
        std::vector<std::string> ourReferences;
        std::vector<std::string> theirReferences;
        const std::string found =
            difference(withoutNumbers(our, &ourReferences), withoutNumbers(their, &theirReferences));
        for (std::size_t i = 0; found.empty() && i < ourReferences.size(); ++i)
            pending.emplace_back(ourReferences[i], theirReferences.at(i));
        return found;
    };
    for (std::size_t i = 0; i < std::max(ours.parts.size(), theirs.parts.size()); ++i) {
        const auto partOf = [&](const Dump &dump) { return i < dump.parts.size() ? dump.parts[i] : ""; };
        if (const std::string found = compare(partOf(ours), partOf(theirs)); !found.empty())
            return found;
    }
    for (const Dump *dump : {&ours, &theirs})
        for (const auto &[key, text] : dump->definitions)
            if (withoutNumbers(key).size() > 1 && text != "comdat any" &&
                (dump == &theirs || (key[0] != '%' && key[0] != '$')))
                pending.emplace_back(key, key);
    for (std::set<std::pair<std::string, std::string>> seen; !pending.empty();) {
        const auto [our, their] = pending.back();
        pending.pop_back();
        const auto definitionOf = [](const Dump &dump, const std::string &key) {
            return dump.definitions.contains(key) ? dump.definitions.at(key) : "";
        };
        if (seen.emplace(our, their).second)
            if (const std::string found = compare(definitionOf(ours, our), definitionOf(theirs, their));
                !found.empty())
                return std::string(their).append(" = ").append(found);
    }
    return {};
}

/// Runs opt, and hands over each of its dumps without the banner. Gives false if opt fails.
bool forEachDump(const QStringList &arguments, const std::function<void(const std::string &)> &take) {
    QProcess opt;
    opt.setStandardErrorFile(scratch("dumps"));
    opt.start(llvmTool("opt"),
              QStringList{"-disable-output", "-load", built("lib/libbuffered-errors.so")} + arguments);
    QFile file(scratch("dumps"));
    if (!opt.waitForFinished(-1) || opt.exitCode() != 0 || !file.open(QIODevice::ReadOnly))
        return false;
    std::optional<std::string> dump;
    while (!file.atEnd() && !QTest::currentTestFailed()) {
        if (const QByteArray line = file.readLine(); line.startsWith("; *** IR Dump")) {
            if (const std::optional<std::string> done = std::exchange(dump, ""))
                take(*done);
        } else if (dump) {
            dump->append(line.data(), line.size());
        }
    }
    if (dump && !QTest::currentTestFailed())
        take(*dump);
    return true;
}

std::string describe(const Trace &trace, StepIndex step) {
    return "step " + std::to_string(number(step)) + ", " + trace[trace[step].start.pass] + " on " +
           trace[trace[step].start.unit] + ":\n";
}

QString input(const QString &name) {
    return source("tests/cases/inputs/" + name + ".ll");
}

/// callbacks.c with entry counts, branch weights and a profile summary.
QString profiled() {
    const QString profile = source("tests/cases/sources/callbacks.prof");
    QByteArray text = readFile(unoptimised("callbacks.c", {"-O2", "-gline-tables-only"}));
    text.replace("\"no-trapping-math\"", "\"use-sample-profile\" \"no-trapping-math\"");
    return writeScratch("profiled.ll", run(llvmTool("opt"),
                                           {"-S", "-passes=sample-profile", "-disable-sample-loader-inlining",
                                            "-sample-profile-file=" + profile},
                                           text)
                                           .out);
}

/// One function that is large enough for its idle loop passes to be checked only near their loops.
QString manyLoops() {
    QByteArray text = "void f(int *a, int n, int k) {\n";
    for (int i = 1; i <= 4; ++i)
        text += QByteArray("for (int i = 0; i < n + #; ++i) a[i] += k * #;\n"
                           "for (int i = 0; i < n; ++i) { if (a[i] == #) break; k += i; }\n"
                           "for (int i = 0; i < k; ++i) a[i + #] = 0;\n")
                    .replace('#', QByteArray::number(i));
    return writeScratch(
        "loops.ll", run(llvmTool("clang"),
                        {"-O2", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-xc", "-", "-o", "-"},
                        text + "}\n")
                        .out);
}

} // namespace

class RecorderTest : public QObject {
    Q_OBJECT

private slots:
    void theWholeModuleAfterEveryStepIsWhatLlvmPrints_data() {
        QTest::addColumn<QString>("module");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("option");
        const auto row = [](const char *name, const QString &module, const QString &passes,
                            const QString &option = {}) {
            QTest::newRow(name) << module << passes << option;
        };
        const QString rarities = source("tests/cases/sources/rarities.ll");
        const QString withDebugInfo = unoptimised("shapes.cpp", {"-O2", "-g"});
        row("C", unoptimised("stb_rect_pack.c"), "default<O2>");
        row("C -g", unoptimised("callbacks.c", {"-O2", "-g"}), "default<O3>");
        row("stb_rect_pack -g", unoptimised("stb_rect_pack.c", {"-O2", "-g"}), "default<O1>");
        row("C++", unoptimised("shapes.cpp"), "default<O3>");
        row("C++ -g", withDebugInfo, "default<O3>");
        row("coroutine -g", unoptimised("coroutine.cpp", {"-O2", "-g", "-std=c++20"}),
            "coro-early,cgscc(inline,function(sroa,simplifycfg,coro-elide),coro-split,coro-annotation-"
            "elide)");
        row("profile", profiled(), "default<O2>");
        row("OpenMP", unoptimised("openmp.c", {"-O2", "-fopenmp"}), "default<O2>");
        row("many loops", manyLoops(), "default<O2>");
        row("attributor", unoptimised("callbacks.c"), "function(sroa),cgscc(attributor-cgscc),attributor");
        row("instrumentation", withDebugInfo, "function(tsan,bounds-checking),asan,pgo-instr-gen,instrprof");
        row("debug information edited", withDebugInfo,
            "function(sroa),cgscc(argpromotion),deadargelim,globalopt,globaldce,strip-dead-debug-info,"
            "strip-nonlinetable-debuginfo,strip");
        row("rarities", rarities, "globaldce,function(instsimplify)");
        row("rarities renamed", rarities, "metarenamer,name-anon-globals,function(instnamer)");
        row("awkward names", input("awkward-names"), "default<O2>");
        row("funclets", input("funclet-edges"), "default<O2>");
        row("callbr", input("callbr-indirectbr-edges"), "default<O2>");
        row("statepoints", input("statepoints"), "rewrite-statepoints-for-gc,function(instnamer)");
        row("musttail", input("musttail-varargs"), "no-op-module");
        row("dead function", input("function-erased-by-inliner"), "default<O2>");
        row("callee's entry count", input("inline-profile"), "default<O2>");
        row("runtime declaration", input("cgscc-declaration"), "cgscc(openmp-opt-cgscc)");
        row("library declaration", input("library-call-folded"), "function(instcombine<no-verify-fixpoint>)");
        row("wrapper", input("cgscc-outside"), "attributor-cgscc", "-attributor-allow-shallow-wrappers");
        row("type stripped", input("struct-rename"), "strip");
        row("type renamed", input("struct-rename"), "metarenamer");
        row("metadata edited", input("metadata-edited-in-place"), "cgscc(inline),globaldce");
    }

    void theWholeModuleAfterEveryStepIsWhatLlvmPrints() {
        QFETCH(QString, module);
        QFETCH(QString, passes);
        QFETCH(QString, option);
        Settings settings{.pipeline = {.source = passes.toStdString()}};
        QStringList arguments = {"-passes=" + passes, "-print-after-all", "-print-module-scope", module};
        if (!option.isEmpty()) {
            settings.llvmOptions = {option.toStdString()};
            arguments << option;
        }
        Run recording({*readInput(module), settings}, {});
        recording.wait();
        QVERIFY2(!recording.failure(), recording.failure() ? recording.failure()->message.c_str() : "");
        const Trace &trace = *recording.trace();

        StepIndex step = StepIndex::Input;
        std::string before;
        const auto check = [&](const std::string &text) {
            QVERIFY(step <= trace.latest());
            if (text != before || !trace[step].changed.empty()) {
                Dump theirs(text);
                theirs.eraseDeadFunctions();
                const std::string found = difference(Dump(moduleText(trace, step)), theirs);
                QVERIFY2(found.empty(), (describe(trace, step) + found).c_str());
                QVERIFY2(text != before, (describe(trace, step) + "it changed nothing").c_str());
            }
            before = text;
            step = next(step);
        };
        check(run(llvmTool("opt"), {"-S", module}).out.toStdString());
        QVERIFY(forEachDump(arguments, check));
        if (!QTest::currentTestFailed())
            QCOMPARE(number(step), number(trace.latest()) + 1);
    }

    /// The whole module is too much to print for a large file.
    void theUnitBeforeEveryStepIsWhatLlvmPrints() {
        // opt takes minutes to print all of stb_image at every step, so by default this takes its PNG
        // decoder.
        QStringList flags = {"-O2"};
        if (!qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING"))
            flags << "-DSTBI_ONLY_PNG" << "-DSTBI_NO_STDIO" << "-DSTBI_NO_LINEAR";
        const QString module = unoptimised("stb_image.c", flags);
        Run recording({*readInput(module), {.pipeline = {.source = "default<O2>"}}}, {});
        recording.wait();
        QVERIFY(!recording.failure());
        const Trace &trace = *recording.trace();

        StepIndex step = StepIndex::Input;
        std::map<ValueId, std::pair<const Version *, std::string>> checked;
        const auto check = [&](const std::string &text) {
            const Dump dump(text);
            const std::span<const ValueId> ids = text.starts_with("; ModuleID")
                                                     ? trace.members(step).subspan(1)
                                                     : trace[next(step)].start.functions;
            QCOMPARE(ids.size(), dump.parts.size());
            for (std::size_t i = 0; i < ids.size(); ++i) {
                const std::pair now(trace.versionAt(ids[i], step), dump.parts[i]);
                if (std::exchange(checked[ids[i]], now) == now)
                    continue;
                const std::string found = difference(withoutNumbers(textOf(listGlobal(trace, ids[i], step))),
                                                     withoutNumbers(dump.parts[i]));
                QVERIFY2(found.empty(), (describe(trace, step) + found).c_str());
            }
            step = next(step);
        };
        QVERIFY(forEachDump({"-passes=default<O2>", "-print-before-all", "-print-loop-func-scope", module},
                            check));
        if (!QTest::currentTestFailed())
            QCOMPARE(number(step), number(trace.latest()));
    }

    void anEditedNodeIsAChangedLineOfTheModule() {
        Run recording({*readInput(input("metadata-edited-in-place")), {.pipeline = {.source = "globaldce"}}},
                      {});
        recording.wait();
        const Comparison comparison =
            compare(*recording.trace(), ValueId::None, StepIndex::Input, StepIndex{1});
        const auto entry =
            std::ranges::find(comparison.entries, LineChange::Changed, &Comparison::Entry::mark);
        QVERIFY(entry != comparison.entries.end());
        QCOMPARE(comparison.before.lines[entry->before].text, "!0 = !{ptr @unused, i32 1}");
        QCOMPARE(comparison.after.lines[entry->after].text, "!0 = distinct !{null, i32 1}");
    }

    /// These passes of a plugin all claim to have changed nothing.
    void whatAPluginChangesElsewhereIsOnItsStep_data() {
        QTest::addColumn<QString>("pass");
        QTest::addColumn<QString>("expected");
        QTest::newRow("another function") << "meddle" << "%a = add i32 %x, 1";
        QTest::newRow("swapped names") << "swap-names" << "%b = add nsw i32 %x, 1\n  %a = mul i32 %b, 3";
        QTest::newRow("metadata") << "edit-metadata" << "!0 = distinct !{!\"edited\"}";
        QTest::newRow("a type's name") << "rename-type" << "alloca %other";
        QTest::newRow("a comdat") << "change-comdat" << "$f = comdat largest";
    }

    void whatAPluginChangesElsewhereIsOnItsStep() {
        QFETCH(QString, pass);
        QFETCH(QString, expected);
        const QString module = writeScratch("elsewhere.ll", R"(%pair = type { i32, i32 }
$f = comdat any
define i32 @f(i32 %x) optnone noinline comdat {
  %a = add nsw i32 %x, 1
  %b = mul i32 %a, 3
  %slot = alloca %pair
  ret i32 %b, !note !0
}
define void @g() {
  ret void
}
!0 = distinct !{!"first"}
)");
        Run recording({*readInput(module),
                       {.pipeline = {.source = "function(" + pass.toStdString() + ",no-op-function)"},
                        .plugins = {built("lib/libfaulty-passes.so").toStdString()}}},
                      {});
        recording.wait();
        const Trace &trace = *recording.trace();
        // Steps 1 and 2 are skipped, since @f is optnone. Step 3 runs on @g.
        QVERIFY(!QString::fromStdString(moduleText(trace, StepIndex{2})).contains(expected));
        QVERIFY(QString::fromStdString(moduleText(trace, StepIndex{3})).contains(expected));
        QCOMPARE(trace[StepIndex{3}].status(), StepStatus::Changed);
        QCOMPARE(trace[StepIndex{4}].status(), StepStatus::Unchanged);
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
            return QString::fromStdString(
                textOf(listGlobal(trace, trace.functions().at(0), StepIndex{step})));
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
