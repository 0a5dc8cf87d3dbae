/// The parts of bisection and bug reports that need no run: the search, `{}`, and the comparison of IR.
#include "debugging/bisect/bisect_search.h"
#include "io/shell.h"
#include "support/programs.h"
#include "syntax/canonical_ir.h"

#include <QRandomGenerator>
#include <QTest>

#include <bit>
#include <set>

using namespace irscope;
using namespace irscope::test;

namespace {

/// States from `guilty` on fail, but for the holes. Gives the states that were tried.
std::set<std::size_t> play(BisectSearch &search, std::size_t guilty, const std::vector<bool> &holes) {
    std::set<std::size_t> tried;
    while (const std::optional<std::size_t> state = search.next()) {
        if (!tried.insert(*state).second)
            qFatal("state %zu is tried twice", *state);
        search.record(*state, holes.at(*state)  ? TestResult::CannotTell
                              : *state < guilty ? TestResult::Passes
                                                : TestResult::Fails);
    }
    return tried;
}

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void everyPlaceIsFoundInLogarithmicTries() {
        for (std::size_t count = 1; count <= 70; ++count)
            for (std::size_t guilty = 0; guilty <= count; ++guilty) {
                BisectSearch search(count);
                const auto promised = static_cast<std::size_t>(search.triesLeft());
                const std::size_t tries = play(search, guilty, std::vector(count, false)).size();
                QCOMPARE(search.firstFailing().value_or(count), guilty);
                QVERIFY(tries <= promised && promised <= 2 + std::size_t(std::bit_width(count)));
                if (guilty == 0 || guilty == count)
                    QVERIFY(tries <= 2);
            }
    }

    void holesLeaveATightRangeAroundTheGuiltyState() {
        QRandomGenerator random(7);
        for (int round = 0; round < 3000; ++round) {
            const std::size_t count = random.bounded(2, round % 10 == 0 ? 20'000 : 200);
            const std::size_t guilty = random.bounded(1, int(count));
            std::vector holes(count, false);
            const bool isOneStretch = round % 2 == 0;
            const int from = random.bounded(int(count));
            const int to = random.bounded(from, int(count) + 1);
            const int percent = random.bounded(70);
            for (int state = 1; state + 1 < int(count); ++state)
                holes[state] = isOneStretch ? state >= from && state < to : random.bounded(100) < percent;

            BisectSearch search(count);
            const std::set<std::size_t> tried = play(search, guilty, holes);
            const std::size_t passing = search.lastPassing().value();
            const std::size_t failing = search.firstFailing().value();
            QVERIFY(passing < guilty && guilty <= failing);
            QVERIFY(passing + 1 == failing || (holes[passing + 1] && holes[failing - 1]));
            QVERIFY2(tried.size() <= 18 + std::size_t(std::bit_width(count)) * (isOneStretch ? 3 : 8),
                     qPrintable(QString::number(round)));
            for (std::size_t state = passing + 1; state < failing; ++state)
                QVERIFY(holes[state] || (!isOneStretch && failing - passing > 16));
        }
    }

    void anEndThatCannotTellIsSearchedInwards() {
        std::vector holes(100, false);
        std::fill_n(holes.begin() + 80, 20, true);
        BisectSearch lastIsOpen(100);
        play(lastIsOpen, 70, holes);
        QCOMPARE(lastIsOpen.firstFailing(), 70U);
        BisectSearch noneFails(100);
        play(noneFails, 90, holes);
        QVERIFY(!noneFails.firstFailing());
        QCOMPARE(noneFails.lastPassing(), 79U);
        holes[0] = true;
        BisectSearch bothAreOpen(100);
        QCOMPARE(play(bothAreOpen, 70, holes).size(), 2U);
    }

    void theFileIsOneInertWord_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("printed"); // With F for the file.
        const auto row = [](const char *command, const char *printed) {
            QTest::newRow(command) << "p() { printf '<%s>' \"$@\"; }; " + QString(command) << printed;
        };
        row("p {}", "<F>");
        row("p \"{}\"", "<F>");
        row("p '{}'", "<F>");
        row("p {}.out x{}{}", "<F.out><xFF>");
        row("p \"it's {} here\" 'say \"{}\"'", "<it's F here><say \"F\">");
        row("p \\' {} \"\\\"{}\" 'a\\' {}", "<'><F><\"F><a\\><F>");
        row("p \"$(p {} '{}' \"{}\") {}\"", "<<F><F><F> F>");
        row("p \"`p {}`\"", "<<F>>");
        row("(p {}); f() { p {}; }; f other", "<F><F>");
        row("set -- other; p {}", "<F>");
        row("p \\{} {}", "<{}><F>");
        row("p a#b {} # it's\np {}", "<a#b><F><F>");
        row("p \"$1\"", "<F>");
        QTest::newRow("no {}") << "printf '<%s>' '$1' \n" << "<$1><F>";
        QTest::newRow("no {}, but a comment") << "printf '<%s>' # {}" << "<F>";
    }

    void theFileIsOneInertWord() {
        QFETCH(QString, command);
        QFETCH(QString, printed);
        const QString file = "a  b'c\"d $(echo x) `echo y` * ; \\ {} é";
        const Outcome outcome =
            run("/bin/sh", {"-c", QString::fromStdString(bindFile(command.toStdString())), "sh", file});
        QCOMPARE(QString(outcome.out), printed.replace("F", file));
    }

    void onlyLocalNamesAndCommentsAreIgnored() {
        const QString module =
            "%pair = type { i32 }\n%other = type { i64 }\n@s = constant [3 x i8] c\"%a;\"\n"
            "define void @\"f\\22\"(i32 %a, i32 %b) #0 {\nentry:\n  %v1 = sub i32 %a, %b, !x !4\n"
            "  %p = alloca %pair\n  br label %\"e nd\"\n\n\"e nd\": ; preds = %entry\n"
            "  ret void\n}\n";
        const auto with = [&](const char *from, const char *to) {
            return QString(module).replace(from, to).toStdString();
        };
        const std::string plain = canonicalModule(module.toStdString());
        QCOMPARE(canonicalModule(with("%v1", "%v17")), plain);
        QCOMPARE(canonicalModule(with("\"e nd\"", "end")), plain);
        QCOMPARE(canonicalModule(with(" ; preds = %entry", "")), plain);
        for (const auto &[from, to] : {std::pair("i32 %a, %b", "i32 %b, %a"),
                                       {"alloca %pair", "alloca %other"},
                                       {"c\"%a;", "c\"%b;"},
                                       {";\"", ";x\""},
                                       {"label %\"e nd\"", "label %entry"},
                                       {"!4", "!5"}})
            QVERIFY2(canonicalModule(with(from, to)) != plain, from);
        const std::string function = canonicalFunction(module.toStdString(), "f\"");
        QVERIFY(function.starts_with("define") && function.ends_with("}\n"));
        QCOMPARE(canonicalFunction(with("!4", "!5"), "f\""), function);
        QVERIFY(canonicalFunction(with("sub", "add"), "f\"") != function);
        QVERIFY(canonicalFunction(module.toStdString(), "f").empty());
    }

    void typesComdatsAndUnreachableFunctionsCount() {
        const QString module = "%outer = type { %inner }\n%inner = type { i32 }\n$f = comdat any\n"
                               "define void @f() comdat {\n  %p = alloca %outer\n  ret void\n}\n"
                               "define void @g() cold {\n  unreachable\n}\n";
        const auto canonical = [](const QString &text) { return canonicalModule(text.toStdString()); };
        for (const auto &[from, to] : {std::pair("{ %inner }", "{ %inner, i8 }"),
                                       {"i32", "i64"},
                                       {"any", "nodeduplicate"},
                                       {"cold", "noreturn"}})
            QVERIFY2(canonical(QString(module).replace(from, to)) != canonical(module), from);
    }
};

QTEST_GUILESS_MAIN(SearchTest)
#include "search.moc"
