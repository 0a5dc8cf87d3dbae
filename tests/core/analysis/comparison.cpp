/// Comparisons, their rows and their graphs, on listings made by hand and at random.
#include "analysis/cfg/contract.h"
#include "analysis/diff/rows.h"
#include "base/hash.h"
#include "base/subsequence.h"
#include "layout/block_order.h"
#include "syntax/tokens.h"

#include <QRandomGenerator>
#include <QTest>

using namespace irscope;

namespace {

/// "A:x,y>B B:z" is two blocks. A letter is an id, and a ' after an instruction changes its wording.
Listing listingOf(const QString &text) {
    Listing listing;
    for (const QString &word : text.split(' ', Qt::SkipEmptyParts)) {
        const ValueId block{word[0].unicode()};
        listing.lines.push_back(
            {LineKind::Label, block, block, number(block), 0, word.left(2).toStdString()});
        ListedBlock listed{block, word.left(1).toStdString(), listing.lines.size()};
        for (const QString &name : word.mid(2).section('>', 0, 0).split(',', Qt::SkipEmptyParts))
            listing.lines.push_back({LineKind::Instruction, ValueId{name[0].unicode()}, block,
                                     name[0].unicode(), std::uint64_t(name.size()),
                                     "  " + name.toStdString()});
        listed.end = listing.lines.size();
        for (const QChar target : word.section('>', 1))
            listed.successors.push_back({ValueId{target.unicode()}});
        listing.blocks.push_back(listed);
    }
    return listing;
}

Comparison compared(const QString &before, const QString &after) {
    return compare(listingOf(before), listingOf(after));
}

QString marksOf(const Comparison &comparison) {
    QStringList marks;
    for (const Comparison::Entry &entry : comparison.entries)
        if (entry.mark != LineChange::Same)
            marks << signOf(entry.mark) + QString::fromStdString(flattened(comparison.lineOf(entry).text));
    return marks.join(' ');
}

QString fatesOf(const CfgDiff &flow) {
    QStringList fates;
    for (const CfgBlock &block : flow.blocks)
        fates << QString::fromStdString(block.name + ' ' +
                                        (block.note.empty() ? nameOf(block.changeKind) : block.note));
    return fates.join(", ");
}

QString randomFunction(QRandomGenerator &random) {
    QString names = "abcdefghijklmnopqrstuvwxyz";
    QString blocks = "ABCDEF";
    std::shuffle(names.begin(), names.begin() + random.bounded(26), random);
    std::shuffle(blocks.begin(), blocks.end(), random);
    QString text = blocks.left(1) + ':';
    for (int i = 0, block = 1; i < names.size(); ++i) {
        if (random.bounded(6) == 0 && block < blocks.size())
            text += ' ' + blocks.mid(block++, 1) + ':';
        if (random.bounded(8) != 0)
            text += names[i] + QString(random.bounded(8) == 0 ? "'," : ",");
    }
    return text;
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void linesAreMarked_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("marks");
        QTest::newRow("nothing") << "A:a,b" << "A:a,b" << "";
        QTest::newRow("each kind") << "A:a,b,c" << "A:a',c,d" << "~a' -b +d";
        QTest::newRow("the fewest move") << "A:a,b,c,d" << "A:d,a,b,c" << ">d <d";
        QTest::newRow("many hoisted past few")
            << "A:t B:a,b,c,d,e" << "A:a,b,c,d,t B:e" << ">a >b >c >d <a <b <c <d";
        QTest::newRow("a merge moves nothing") << "A:a,t B:b,c" << "A:a,b,c" << "-t -B:";
        QTest::newRow("a split moves nothing") << "A:a,b,c" << "A:a,t B:b,c" << "+t +B:";
    }

    void linesAreMarked() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        QTEST(marksOf(compared(before, after)), "marks");
    }

    void eitherSideCanBeReadOffTheRows() {
        QRandomGenerator random(1);
        for (int round = 0; round < 400; ++round) {
            const Comparison comparison = compared(randomFunction(random), randomFunction(random));
            std::array<std::string, 3> read;
            const std::vector<Row> rows = sideBySideRows(comparison);
            for (const Row &row : rows) {
                read[0] += row.left.line ? std::string(row.left.text()) + '\n' : "";
                read[1] += row.right.line ? std::string(row.right.text()) + '\n' : "";
                QVERIFY(row.differs() || row.left.text() == row.right.text());
            }
            for (const Row &row : unifiedRows(comparison))
                read[2] += isOld(row.left.mark) ? "" : std::string(row.left.text()) + '\n';
            const auto plain = [](const Listing &listing) {
                return QString::fromStdString(textOf(listing)).replace("\n\n", "\n").toStdString();
            };
            QCOMPARE(read[0], plain(comparison.before));
            QCOMPARE(read[1], plain(comparison.after));
            QCOMPARE(read[2], read[1]);
            for (const Fold &fold : foldsOf(rows))
                QVERIFY(std::ranges::none_of(std::span(rows).subspan(fold.first, fold.count), &Row::differs));
        }
    }

    void theIncreasingSubsequenceIsTheHeaviest() {
        QRandomGenerator random(2);
        for (int round = 0; round < 200; ++round) {
            std::vector<int> places = {0, 1, 2, 3, 4, 5, 6, 7, 8};
            std::shuffle(places.begin(), places.end(), random);
            std::vector<int> weights(places.size());
            std::ranges::generate(weights, [&] { return random.bounded(5); });
            const auto weightOf = [&](auto keeps) {
                int total = 0;
                for (int i = 0, last = -1; i < std::ssize(places); ++i)
                    if (keeps(i))
                        total += std::exchange(last, places[i]) < places[i] ? weights[i] : -1000;
                return total;
            };
            int best = 0;
            for (unsigned subset = 0; subset < 1U << places.size(); ++subset)
                best = std::max(best, weightOf([&](int i) { return subset >> i & 1; }));
            const std::vector<bool> kept = longestIncreasingSubsequence(places, weights);
            QCOMPARE(weightOf([&](int i) { return kept[i]; }), best);
        }
    }

    void longSequencesAreMatchedToo() {
        std::vector<std::uint64_t> a, b;
        for (std::uint64_t i = 0; i < 30'000; ++i) {
            a.push_back(i % 100 == 0 ? Hash().add(i).value() : i);
            b.push_back(i);
        }
        const auto pairs = commonSubsequence(a, b);
        QCOMPARE(pairs.size(), 29'700);
        QVERIFY(std::ranges::all_of(pairs, [](auto pair) { return pair.first == pair.second; }));
    }

    void aRenumberedOperandIsNoChangedToken() {
        const Line before{
            .value = ValueId{1},
            .text = "  %5 = add i32 %4, 1",
            .references = {{2, 2, Placeholder::Kind::Result, 1}, {15, 2, Placeholder::Kind::Local, 2}}};
        const Line after{
            .value = ValueId{1},
            .text = "  %4 = add nsw i32 %3, 1",
            .references = {{2, 2, Placeholder::Kind::Result, 1}, {19, 2, Placeholder::Kind::Local, 2}}};
        QCOMPARE(changedTokens(after, before, true),
                 (std::vector{false, false, false, true, false, false, false, false}));
        QCOMPARE(changedTokens(before, after, false), std::vector(7, false));
        QVERIFY(tokenize(after)[2].kind == Token::Kind::Opcode &&
                tokenize(after)[4].kind == Token::Kind::Type);
    }

    void wrappingLosesNothing_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("short words")
            << "  call void @use(i32 100, i32 200, i32 300, i32 400, i32 500, i32 600, i32 700, i32 800)";
        QTest::newRow("a long string")
            << R"(attributes #0 = { "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" })";
        QTest::newRow("a long name")
            << "  call void @_ZNSt8__detail9_CompilerINSt7__cxx1112regex_traitsIcEEE14_M_disjunctionEv(ptr "
               "%this)";
        QTest::newRow("accents") << "OpName %1 \"" + QString("größe€").repeated(9) + '"';
    }

    void wrappingLosesNothing() {
        QFETCH(QString, text);
        const Line line{.text = text.toStdString()};
        for (int columns = 24; columns < 100; ++columns) {
            std::string joined;
            for (const Row &row : wrapRows({{cellsOf(line).front()}}, columns)) {
                QVERIFY(std::ssize(row.left.text()) + row.left.indent <= columns + 1); // With its last space.
                QVERIFY(QByteArrayView(row.left.text()).isValidUtf8());
                joined += row.left.text();
            }
            QCOMPARE(joined, line.text);
        }
    }

    void blocksAreMarked_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("fates");
        QTest::newRow("split") << "A:a,b,c" << "A:a,t>B B:b,c" << "A changed, B split from A";
        QTest::newRow("merged") << "A:a,t>B B:b,c" << "A:a,b,c" << "A changed, B merged into A";
        QTest::newRow("replaced") << "A:a>B B:b" << "A:a>C C:c" << "A same, C added, B removed";
        QTest::newRow("reordered") << "A:a>BC B:b,d C:c" << "A:a>BC C:c B:b,d" << "A same, C same, B same";
        QTest::newRow("hoisted to a new block")
            << "A:t>B B:p,q,h,u" << "A:t>C C:h,v>B B:p,q,u" << "A same, C added, B changed";
    }

    void blocksAreMarked() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        const Comparison comparison = compared(before, after);
        QTEST(fatesOf(cfgOf(comparison, CfgSide::Merged)), "fates");
    }

    void whatIsFarFromAChangeIsGathered() {
        const Comparison comparison =
            compared("A:>B B:>C C:>D D:d>E E:>F F:>G G:", "A:>B B:>C C:>D D:d'>E E:>F F:>G G:");
        const CfgDiff flow = cfgOf(comparison, CfgSide::Merged);
        const CfgDiff near = contract(flow, farFromChanges(flow));
        QCOMPARE(fatesOf(near), "unchanged 2 blocks, C same, D changed, E same, unchanged 2 blocks");
        QCOMPARE(near.edges.size(), 4);
        QCOMPARE(near.find(ValueId{'G'}), 4);
    }

    void theFewestBlocksAreMarkedAsMoved() {
        QCOMPARE(movedBlocks(compared("A: B: C: D: E:", "A: E: F: B: C: D:")),
                 (std::vector{false, true, false, false, false, false}));
    }

    void anOrderCountsItsBranchesAndSplitLoops() {
        // The loop 1, 3 has its exit in the middle of it.
        const BlockOrder order =
            analyseOrder({std::vector<Size>(4), {{0, 1}, {1, 3}, {1, 2}, {3, 1}, {3, 1}}});
        QCOMPARE((QList{order.fallThroughs, order.backwardJumps, order.splitLoops, order.lanes}),
                 (QList{2, 1, 1, 2}));
        QCOMPARE(order.brackets.size(), 2);
        QVERIFY(order.brackets[0].opens && !order.brackets[0].closes && order.brackets[1].first == 3);
        QCOMPARE(analyseOrder({std::vector<Size>(4), {{0, 1}, {1, 2}, {1, 3}, {2, 1}}}).splitLoops, 0);
    }
};

QTEST_GUILESS_MAIN(ComparisonTest)
#include "comparison.moc"
