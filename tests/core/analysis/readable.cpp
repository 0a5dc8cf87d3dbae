/// The readable form of code: short names against llvm-cxxfilt, and hiding against the exact comparison.
#include "analysis/diff/readable.h"

#include "analysis/diff/rows.h"
#include "analysis/history/search.h"
#include "base/text.h"
#include "demangle/readable_names.h"
#include "support/cli.h"
#include "workspace/options.h"

#include <llvm/IR/Instruction.h>

#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

std::shared_ptr<const Trace> traceOf(const QString &file, const QString &passes,
                                     const std::string &target = {}) {
    RunOptions options{.file = file.toStdString(), .passes = passes.toStdString()};
    options.settings.target.name = target;
    Document document;
    std::vector<std::string> warnings;
    if (const std::optional<Failure> failure = openFile(document, options, warnings))
        qFatal("%s", failure->message.c_str());
    document.start();
    document.wait();
    if (document.failure())
        qFatal("%s: %s", qPrintable(passes), document.failure()->message.c_str());
    return document.run()->trace();
}

QString text(const std::string &bytes) {
    return QString::fromStdString(bytes);
}

/// The changed lines of `irscope-cli diff --readable`.
QString changesIn(const QStringList &arguments) {
    static const QRegularExpression changed("^[-+<>]");
    return QString(cli(QStringList{"diff", "--readable"} + arguments).out)
        .split('\n')
        .filter(changed)
        .join('\n');
}

/// A line's words, without debug locations and with ids in place of the names of values.
QStringList wordsOf(Line line) {
    static const QRegularExpression location(R"(,? !(dbg|DIAssignID) !\d+)");
    static const QRegularExpression separator(R"([ ,()\n]+)");
    std::vector<LineEdit> edits;
    for (const Reference &reference : line.references)
        if (reference.kind != Placeholder::Kind::Annotation)
            edits.push_back(
                {reference.begin, reference.begin + reference.length, "%" + std::to_string(reference.id)});
    line.edit(edits);
    return text(line.text).remove(location).split(separator, Qt::SkipEmptyParts);
}

/// The ids in the lines that are never hidden, and in the blocks.
std::vector<std::uint64_t> idsOf(const Listing &listing) {
    std::vector<std::uint64_t> ids;
    for (const Line &line : listing.lines) {
        if (line.kind != LineKind::Instruction && line.kind != LineKind::Label &&
            line.kind != LineKind::Header)
            continue;
        ids.insert(ids.end(), {line.key, number(line.value), number(line.block)});
        for (const Reference &reference : line.references)
            if (reference.kind != Placeholder::Kind::Annotation)
                ids.push_back(reference.id);
    }
    for (const ListedBlock &block : listing.blocks)
        ids.insert(ids.end(), {number(block.id), listing.lines.at(block.end - 1).key});
    return ids;
}

/// Returns what is wrong with the names and labels of a readable comparison, or an empty string.
QString nameFault(const Comparison &shown, ReadableOptions options) {
    static const QRegularExpression mangled("_Z[A-Z0-9]|_R[NI]");
    static const QRegularExpression numbered(R"(^\d+(\.old)?$)");
    std::map<std::uint32_t, QString> labels;
    for (const Listing *side : {&shown.after, &shown.before}) {
        std::map<QString, std::uint32_t> owners;
        for (const Line &line : side->lines) {
            if (options.shortNames && text(line.text).contains(mangled))
                return "mangled: " + text(line.text);
            for (const Reference &reference : line.references) {
                const QString name = text(std::string(line.textOf(reference))).remove('%');
                if (reference.kind == Placeholder::Kind::Annotation)
                    continue;
                if (owners.try_emplace(name, reference.id).first->second != reference.id)
                    return "two values are " + name;
                if (options.sameLabels && name.contains(numbered) &&
                    labels.try_emplace(reference.id, name).first->second != name)
                    return "one value is " + name + " and " + labels[reference.id];
            }
        }
    }
    return {};
}

/// Returns a change of the exact comparison that the readable one does not show, or an empty string.
QString hiddenChange(const Comparison &exact, const Comparison &shown) {
    std::map<std::uint64_t, std::pair<Comparison::Entry, const Line *>> before, after;
    for (const Comparison::Entry &entry : shown.entries) {
        if (entry.before >= 0)
            before[shown.before.lines[entry.before].key] = {entry, &shown.before.lines[entry.before]};
        if (entry.after >= 0)
            after[shown.after.lines[entry.after].key] = {entry, &shown.after.lines[entry.after]};
    }
    for (const Comparison::Entry &entry : exact.entries) {
        const Line &line = exact.lineOf(entry);
        if (entry.mark == LineChange::Same || (line.kind != LineKind::Instruction &&
                                               line.kind != LineKind::Header && line.kind != LineKind::Label))
            continue;
        const Comparison::Entry now = (isOld(entry.mark) ? before : after).at(line.key).first;
        if (now.before < 0 || now.after < 0)
            continue;
        if (entry.mark == LineChange::MovedTo && now.mark != LineChange::MovedTo &&
            now.mark != LineChange::MovedFrom)
            return "the move of " + text(line.text);
        const Line &was = shown.before.lines[now.before];
        const Line &is = shown.after.lines[now.after];
        const QStringList old = wordsOf(*std::ranges::find(exact.before.lines, was.key, &Line::key));
        const QStringList fresh = wordsOf(*std::ranges::find(exact.after.lines, is.key, &Line::key));
        if (was.key == is.key && old != fresh && !now.textChanged && was.text != is.text)
            return "the change to " + text(line.text);
        for (const auto &[own, other, visible] : {std::tuple(old, fresh, &was), {fresh, old, &is}})
            for (const QString &word : own)
                // Values, types and groups are shown under other names.
                if (!other.contains(word) && !word.contains(QRegularExpression("[%#$:<>\"]")) &&
                    (!now.textChanged || !text(visible->text).contains(word)))
                    return word + " in " + text(line.text);
    }
    return {};
}

QString explanationOf(const std::string &code, const std::string &word, Language language = Language::Llvm) {
    return text(tooltipAt({.text = code, .language = language}, code.rfind(word), true));
}

} // namespace

class ReadableTest : public QObject {
    Q_OBJECT

private slots:
    void aNameKeepsOnlyItsPath_data() {
        QTest::addColumn<QString>("symbol");
        QTest::addColumn<QString>("name");
        const auto row = [](const char *symbol, const char *name) {
            QTest::newRow(symbol) << symbol << name;
        };
        row("_ZNSt3mapIiiSt4lessIiESaISt4pairIKiiEEEixERS3_", "std::map::operator[]");
        row("_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4sizeEv", "std::basic_string::size");
        row("_ZNSsC1Ev", "std::basic_string::basic_string");
        row("_ZStltIiEbRKSt6vectorIT_ES4_", "std::operator<");
        row("_Z4nameB5cxx11v", "name");
        row("_ZN12_GLOBAL__N_16helperEi", "helper");
        row("_ZZ4mainENKUliE0_clEi", "main::lambda0::operator()");
        row("_ZZ6lookupRiENK3$_0clEv", "lookup::$_0::operator()");
        row("_ZTV7Counter", "vtable for Counter");
        row("_Znwm", "operator new");
        row("_Z7größei", "größe");
        row("_Z7gr\\C3\\B6\\C3\\9Fei", "größe");
        row("x.i.i.i.i4.i.i.inc", "x.i^3.i4.i.i.inc");
        row("_Z3fooi.exit.i.i.i.i", "foo.exit.i^4");
        row("_Z3fooi.cold.1", "foo.cold.1");
        row("_Z3fooi.llvm.123456789", "foo");
        row("'_Z1fi' inlined into '_ZN1A1gEv'", "'f' inlined into 'A::g'");
        row("_ZN4core3ptr42drop_in_place$LT$alloc..string..String$GT$17h0123456789abcdefE.exit",
            "core::ptr::drop_in_place.exit");
        row("_ZN91_$LT$core..slice..iter..Iter$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$"
            "4fold17h0123456789abcdefE",
            "<Iter as Iterator>::fold");
        row("_ZN2it5total28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE", "it::total::{closure}");
        row("_ZN2it13gr$uf6$$udf$e17h0123456789abcdefE", "it::größe");
        row("_ZN4core5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$4iter17h0123456789abcdefE",
            "core::slice::<impl [T]>::iter");
        row("_RINvNtCs1234_4core3ptr13drop_in_placeNtNtCs56_5alloc6string6StringEB4_",
            "core::ptr::drop_in_place");
        row("_RNvMNtCs56_5alloc3vecINtB2_3VecmE4push", "alloc::vec::Vec::push");
        row("_RNCNvCs12_2it5total0B3_", "it::total::{closure#0}");
        row("alloc_0123456789abcdef0123456789abcdef", "alloc_012345");
        for (const char *plain :
             {"main", "_Zero", "_Reset", "x_Z3fooi", "_ZN3foo", "_Z", "_R", "_ZN99999999999999999999999a"})
            row(plain, plain);
    }

    void aNameKeepsOnlyItsPath() {
        QFETCH(QString, symbol);
        QFETCH(QString, name);
        QCOMPARE(text(readableName(symbol.toStdString())), name);
    }

    void overloadsStayDistinct() {
        const std::vector<std::string> symbols = {"_Z1fi",       "_Z1fd",       "_Z1gi",
                                                  "_Z3maxIiEvv", "_Z3maxIlEvv", "abs",
                                                  "_Z3absf",     "_ZN1AD1Ev",   "_ZN1AD2Ev"};
        const std::vector<std::string> names = readableNames(symbols);
        QCOMPARE(text(join({names.begin(), names.end() - 2}, " ")),
                 "f(int) f(double) g max<int>() max<long>() abs abs(float)");
        QVERIFY(names[7].starts_with("A::~A#") && names[8].starts_with("A::~A#") && names[7] != names[8]);
        QCOMPARE(readableNames(std::vector{symbols[8], symbols[7]}).front(), names[8]);
    }

    void fullNamesAreThoseOfCxxfilt() {
        static const QRegularExpression symbol(R"(@(_Z\w+)\()");
        QStringList symbols = {"_RNvMNtCs56_5alloc3vecINtB2_3VecmE4push",
                               "_RINvC1a1fFG_UKCRL0_hEuDNtC1b1Tp1AAhj3_EL_Kb1_E"};
        for (const QRegularExpressionMatch &match : symbol.globalMatch(readFile(counts())))
            symbols << match.captured(1);
        QVERIFY(symbols.size() > 100);
        const QStringList expected =
            QString(run(llvmTool("llvm-cxxfilt"), {}, symbols.join('\n').toUtf8()).out).split('\n');
        for (qsizetype i = 0; i < symbols.size(); ++i) {
            QVERIFY(expected.value(i) != symbols[i]);
            QCOMPARE(text(fullName(symbols[i].toStdString())), expected.value(i));
        }
    }

    void aNameThatExpandsWithoutBoundStaysSmall() {
        // Each type is a pair of the one before, so the last has 2^30 parts.
        const std::string digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        std::string itanium = "_Z1f1pIiiE";
        std::string rust = "_RIC1fTuuE";
        for (std::size_t i = 0, last = 4; i < 30; ++i) {
            const std::string substitution = {'S', "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i], '_'};
            itanium.append("S_I").append(substitution).append(substitution).append("E");
            const std::string reference = {'B', digits[(last - 1) / 62], digits[(last - 1) % 62], '_'};
            last = rust.size() - 2;
            rust.append("T").append(reference).append(reference).append("E");
        }
        QCOMPARE(readableName(itanium), "f");
        for (const std::string &symbol : {itanium, rust + "E", "_Z1f" + std::string(8000, 'P') + "i",
                                          "_Z1f" + std::string(500'000, 'P') + "i"}) {
            QVERIFY(fullName(symbol).size() < 20'000);
            QVERIFY(readableName(symbol).size() < 100);
        }
    }

    void onlyWhatChangedIsShown_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("changes");
        QTest::newRow("an attribute")
            << "call void @g(ptr noundef %p, ptr %p)"
            << "call void @g(ptr noundef nonnull align 8 %p, ptr %p)"
            << "-   call void @g(ptr %p, ptr %p)\n+   call void @g(ptr nonnull align 8 %p, ptr %p)";
        QTest::newRow("its parameter")
            << "call void @g(ptr noundef %p, ptr %p)" << "call void @g(ptr %p, ptr noundef %p)"
            << "-   call void @g(ptr noundef %p, ptr %p)\n+   call void @g(ptr %p, ptr noundef %p)";
        QTest::newRow("a group")
            << "call void @g(ptr %p, ptr %p) nounwind cold"
            << "call void @g(ptr %p, ptr %p) nounwind memory(argmem: read)"
            << "-   call void @g(ptr %p, ptr %p) cold\n+   call void @g(ptr %p, ptr %p) memory(argmem: read)";
        QTest::newRow("an attachment")
            << "load ptr, ptr %p, !noundef !{}" << "load ptr, ptr %p, !noundef !{}, !nonnull !{}"
            << "-   %1 = load ptr, ptr %p, align 8\n+   %1 = load ptr, ptr %p, align 8, !nonnull !0";
        QTest::newRow("an operand") << "call void @g(ptr noundef %p, ptr %p) cold"
                                    << "call void @g(ptr noundef %p, ptr null) cold"
                                    << "-   call void @g(ptr %p, ptr %p)\n+   call void @g(ptr %p, ptr null)";
        QTest::newRow("an overload") << "call void @_Z1hi()" << "call void @_Z1hl()"
                                     << "-   call void @h(int)()\n+   call void @h(long)()";
    }

    void onlyWhatChangedIsShown() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(QString, changes);
        const QString module = "declare void @g(ptr, ptr)\ndeclare void @_Z1hi()\ndeclare void @_Z1hl()\n"
                               "define void @f(ptr noundef %p) nounwind {\n  %2\n  ret void\n}\n";
        QCOMPARE(changesIn({writeScratch("a.ll", module.arg(before).toUtf8()),
                            writeScratch("b.ll", module.arg(after).toUtf8())}),
                 changes);
    }

    void aRecreatedLineWithAnotherOperandIsAChange() {
        const auto line = [](std::uint32_t id, const std::string &code, std::uint32_t operand = 0) {
            Line made{.value = ValueId{id}, .key = id, .content = id, .text = code};
            made.references.push_back({0, 2, Placeholder::Kind::Result, id});
            if (operand != 0)
                made.references.push_back(
                    {std::uint32_t(code.size() - 2), 2, Placeholder::Kind::Local, operand});
            return made;
        };
        // The negation has the same text on both sides, but %2 is first b and then a.
        const Comparison shown = readable(
            compare({.lines = {line(10, "%1 = a"), line(11, "%2 = b"), line(12, "%3 = fneg %2", 11)}},
                    {.lines = {line(11, "%1 = b"), line(10, "%2 = a"), line(13, "%3 = fneg %2", 10)}}),
            ReadableOptions::all());
        QVERIFY(shown.entries.back().mark == LineChange::Changed);
        QCOMPARE(shown.before.lines.back().text, "%3 = fneg %1");
    }

    void anOverloadDiffersFromACFunctionInMachineCode() {
        const auto trace = traceOf(writeScratch("own.ll", "declare void @own()\n"
                                                          "define void @_Z3owni(i32 %x) {\n"
                                                          "  call void @own()\n  ret void\n}\n"),
                                   "verify", "x86_64-linux-gnu");
        std::set<Language> languages;
        for (const ValueId function : trace->functions())
            for (const Trace::Change &change : trace->history(function)) {
                const Listing listing =
                    readable(listForComparison(*trace, function, change.step), ReadableOptions::all());
                if (listing.blocks.empty())
                    continue;
                QCOMPARE(text(listing.name), "own(int)");
                languages.insert(listing.language);
            }
        QVERIFY(languages == std::set({Language::Llvm, Language::Machine, Language::Assembly}));
    }

    void anUnnamedValueHasOneLabel() {
        const auto trace = traceOf(source("tests/cases/inputs/unnamed-values-renumbered.ll"), "dce");
        Comparison shown = readable(compare(*trace, trace->functions().front(), {}, trace->latest()),
                                    ReadableOptions::all());
        QCOMPARE(shown.before.lines[1].text, "  %3.old = xor i32 %0, 99");
        QCOMPARE(tooltipAt(shown.before.lines[1], 3, true), "LLVM prints this as %3");
        shown.before.lines.erase(shown.before.lines.begin() + 1);
        QCOMPARE(textOf(shown.before), textOf(shown.after));
        QCOMPARE(shown.before.blocks.back().name, shown.after.blocks.back().name);
    }

    void showIsExactUnlessAskedAndLeavesDataAlone() {
        const QString file = writeScratch(
            "data.ll",
            "%\"class.std::vector<int, std::allocator<int>>::impl\" = type { ptr }\n"
            "$_Z1gi = comdat any\n@text = constant [5 x i8] c\"_Z1gi\"\n"
            "define void @_Z1fi(i32 noundef %x) nounwind section \".text._Z1fi\" comdat($_Z1gi) align 2 {\n"
            "  %v = alloca %\"class.std::vector<int, std::allocator<int>>::impl\", align 8\n  ret void\n}\n");
        QVERIFY(cli({"show", file, "--passes=", "--function", "_Z1fi"})
                    .out.contains("define void @_Z1fi(i32 noundef %x) #0"));
        QCOMPARE(cli({"show", file, "--passes=", "--function", "f", "--readable"}).out,
                 "define void @f(i32 %x) section \".text.f\" comdat($g) align 2 {\n"
                 "  %v = alloca %std::vector::impl, align 8\n  ret void\n}\n");
        const QByteArray module = cli({"show", file, "--passes=", "--readable"}).out;
        QVERIFY2(module.contains("c\"_Z1gi\"") && module.count("_Z") == 1 &&
                     module.contains("define void @f("),
                 module);
    }

    void machineCodeAndRustAreReadableToo_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("name");
        QTest::newRow("C++") << counts() << "std::_Rb_tree";
        QTest::newRow("Rust, legacy")
            << source("tests/cases/sources/iterators-legacy.ll") << "iterators::total";
        QTest::newRow("Rust, v0") << source("tests/cases/sources/iterators-v0.ll") << "iterators::total";
    }

    void machineCodeAndRustAreReadableToo() {
        QFETCH(QString, file);
        QFETCH(QString, name);
        const auto trace = traceOf(file, "function(sroa),cgscc(inline)", "x86_64-linux-gnu");
        const QRegularExpression noise(
            R"(_Z[A-Z0-9]|_R[NI]|\$LT|!dbg|#dbg_|DBG_|DEBUG_VALUE|\.loc |\.(cpp|h|rs):\d| noundef)");
        std::set<Language> languages;
        for (const ValueId function : trace->functions())
            for (const Trace::Change &change : trace->history(function)) {
                const Listing listing =
                    readable(listForComparison(*trace, function, change.step), ReadableOptions::all());
                const QString code = text(textOf(listing));
                QVERIFY2(!code.contains(noise), qPrintable(code.split('\n').filter(noise).value(0)));
                if (code.contains(name))
                    languages.insert(listing.language);
            }
        QVERIFY(languages == std::set({Language::Llvm, Language::Machine, Language::Assembly}));
    }

    void noChangeIsHiddenAndIdsAreKept_data() {
        QTest::addColumn<unsigned>("seed");
        for (unsigned seed = 0; seed < 4; ++seed)
            QTest::addRow("seed %u", seed) << seed;
    }

    void noChangeIsHiddenAndIdsAreKept() {
        QFETCH(unsigned, seed);
        QRandomGenerator random(seed);
        QStringList passes = {
            "function(sroa)",         "function(instcombine)", "function(simplifycfg)",     "cgscc(inline)",
            "cgscc(function-attrs)",  "function(gvn)",         "function(loop-mssa(licm))", "inferattrs",
            "function(tailcallelim)", "function(early-cse)"};
        std::shuffle(passes.begin(), passes.end(), random);
        const auto trace = traceOf(counts(seed % 2 == 0), passes.join(',') + ",strip-nonlinetable-debuginfo");
        int checked = 0;
        for (const ValueId function : trace->functions())
            for (const Trace::Change &change : trace->history(function)) {
                if (random.bounded(4) != 0)
                    continue;
                const auto isOn = [&] { return random.bounded(4) != 0; };
                const ReadableOptions options{{isOn(), isOn(), isOn()}, isOn(), isOn()};
                const Comparison exact =
                    compare(*trace, function, isOn() ? previous(change.step) : StepIndex::Input, change.step);
                const Comparison shown = readable(exact, options);
                QCOMPARE(shown.differs, exact.differs);
                QVERIFY(idsOf(shown.before) == idsOf(exact.before) &&
                        idsOf(shown.after) == idsOf(exact.after));
                QCOMPARE(hiddenChange(exact, shown), QString());
                QCOMPARE(nameFault(shown, options), QString());
                checked += exact.differs;
            }
        QVERIFY(checked > 50);
    }

    void allStepsAreSearchedForAShortName() {
        const auto trace = traceOf(counts(), "function(sroa),cgscc(inline)");
        const auto stepsOf = [&](const std::string &wanted) {
            std::vector<StepIndex> steps;
            for (const SearchMatch &match : searchSteps(*trace, {wanted, {}, trace->latest()}))
                steps.push_back(match.step);
            return steps;
        };
        QVERIFY(stepsOf("@std::map::operator[](").size() > 1);
        QVERIFY(stepsOf("@std::map::operator[](") ==
                stepsOf("@_ZNSt3mapIiiSt4lessIiESaISt4pairIKiiEEEixERS3_("));
    }

    void foldsLeaveNoRoomEmpty() {
        const Line line;
        std::vector<Row> rows(100, Row{{&line}});
        rows[50].left.mark = LineChange::Added;
        QVERIFY(foldsOf(rows, 100).empty());
        for (const int room : {0, 30, 80}) {
            int visible = 100;
            for (const Fold &fold : foldsOf(rows, room))
                visible -= fold.count - 1;
            QVERIFY(visible >= room && visible <= std::max(room + 1, 10));
        }
    }

    void everyInstructionIsExplained() {
        for (unsigned opcode = llvm::Instruction::TermOpsBegin; opcode < llvm::Instruction::OtherOpsEnd;
             ++opcode)
            if (const std::string name = llvm::Instruction::getOpcodeName(opcode); !name.starts_with('<'))
                QVERIFY2(explanationOf("  " + name, name).startsWith(text(name) + ": "), name.c_str());
        for (const std::string word :
             {"nsw",      "nuw",      "nusw",     "inbounds", "exact",
              "disjoint", "nneg",     "samesign", "fast",     "nnan",
              "ninf",     "nsz",      "arcp",     "contract", "afn",
              "reassoc",  "volatile", "noundef",  "!tbaa",    "@llvm.memcpy.p0.p0.i64"})
            QVERIFY2(explanationOf("  call " + word, word).endsWith('.'), word.c_str());
        QVERIFY(explanationOf("  icmp ult i32 1, 2", "ult").contains("unsigned"));
        QVERIFY(explanationOf("  fcmp ult float 1.0, 2.0", "ult").contains("NaN"));
        QVERIFY(
            explanationOf("OpLoopMerge %a %b None", "OpLoopMerge", Language::Spirv).contains("loop header"));
        QCOMPARE(explanationOf("  add %eax, %ebx", "add", Language::Assembly), QString());
        QCOMPARE(explanationOf("  ret void ; add", "add"), QString());
    }

private:
    static QString counts(bool withNames = true) {
        return unoptimised("counts.cpp",
                           {"-O2", "-g", withNames ? "-fno-discard-value-names" : "-fdiscard-value-names"});
    }
};

QTEST_GUILESS_MAIN(ReadableTest)
#include "readable.moc"
