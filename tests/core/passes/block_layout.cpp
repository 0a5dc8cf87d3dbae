#include "support/large_modules.h"
#include "support/passes_fixture.h"
#include "support/random_inputs.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

using Orders = QMap<QString, QStringList>;

Orders ordersOf(const QByteArray &module) {
    static const QRegularExpression pattern(R"(^(?:define [^@]*@(\w+)|(\w+):))",
                                            QRegularExpression::MultilineOption);
    Orders orders;
    QString function;
    for (const auto &match : pattern.globalMatch(module)) {
        if (match.hasCaptured(1))
            function = match.captured(1);
        else
            orders[function] << match.captured(2);
    }
    return orders;
}

QByteArray readCase(const QString &name) {
    return readFile(source("tests/cases/block-layout/" + name));
}

constexpr const char *stepDeclaration = "declare i32 @step(i32)\n";

QSet<int> reachable(const Graph &graph, int from, int avoiding = -1) {
    QSet<int> seen;
    for (QList<int> open{from}; !open.isEmpty();)
        if (const int block = open.takeLast(); block != avoiding && !seen.contains(block)) {
            seen << block;
            open << graph[block];
        }
    return seen;
}

/// The lines in sorted order, less the comments, which list predecessors in use-list order.
QByteArrayList sortedLines(const QByteArray &module) {
    QByteArrayList lines;
    for (const QByteArray &line : module.split('\n'))
        lines << line.split(';').front().trimmed();
    std::ranges::sort(lines);
    return lines;
}

} // namespace

class BlockLayout : public QObject {
    Q_OBJECT

private slots:
    void givesTheExpectedOrders_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("rules") << "rules";
        QTest::newRow("random") << "random";
    }

    void givesTheExpectedOrders() {
        QFETCH(QString, name);
        const Outcome outcome = opt("block-layout", readCase(name + ".ll"));
        QVERIFY2(outcome.status == 0, outcome.err);
        const Orders orders = ordersOf(outcome.out);
        const QStringList lines = QString(readCase(name + ".expected")).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(orders.size(), lines.size());
        for (const QString &line : lines) {
            const QString function = line.section(':', 0, 0);
            QCOMPARE(function + ": " + orders[function].join(' '), line);
        }
    }

    void explainsEachFixUp_data() {
        QTest::addColumn<QString>("function");
        QTest::addColumn<QString>("remark");
        const auto row = [](const char *function, const char *remark) {
            QTest::newRow(function) << function << remark;
        };
        row("atomic_llvm", "placed %store after %head: lanes still in the loop at %head wait");
        row("atomic_whole_loop", "in a group of 2 blocks, after %head");
        row("atomic_in_return", "polls for it: the block returns");
        row("atomic_two_exits", "more than one edge leads from that loop to %write");
        row("atomic_walk_ends", "no single path leads back from");
        row("break_blocks", "placed the break block %small after %head");
        row("break_too_big", "has 4 instructions, and the limit is 3");
        row("break_convergent", "holds a barrier");
        row("break_to_header", "%outer is also entered from outside its loop");
    }

    void explainsEachFixUp() {
        QFETCH(QString, function);
        QFETCH(QString, remark);
        const Outcome alone =
            run(llvmTool("llvm-extract"), {"-S", "-func=" + function}, readCase("rules.ll"));
        const Outcome outcome = opt("block-layout", alone.out);
        QVERIFY2(QString(outcome.err).contains(remark), outcome.err);
    }

    void theExampleUnlocksInsideTheLoop() {
        const QByteArray example = readFile(source("resources/examples/spin-lock.ll"));
        const QByteArray result = opt("function(block-layout)", example).out;
        QCOMPARE(ordersOf(result)["increment"].join(' '), "entry poll grab critical unlock retry done");
        QVERIFY(reportsChange("block-layout", example));
        QVERIFY(!reportsChange("block-layout", result));
    }

    void changesOnlyTheOrderOfUnusualEdges() {
        for (const char *name : {"callbr-indirectbr-edges", "funclet-edges", "invoke-edges",
                                 "irreducible-loop", "switch-shared-targets", "unreachable-blocks"}) {
            const QByteArray input = readFile(source(QString("tests/cases/inputs/%1.ll").arg(name)));
            const Outcome outcome = opt("instnamer,block-layout", input);
            QVERIFY2(outcome.status == 0, outcome.err);
            QCOMPARE(sortedLines(outcome.out), sortedLines(opt("instnamer", input).out));
        }
    }

    void keepsTheEntryFirstAndTheReturnLast() {
        const RandomModule module(400, true);
        const Outcome outcome = opt("block-layout", module.text + stepDeclaration);
        QVERIFY(outcome.err.contains("wait for its atomic write") &&
                outcome.err.contains("placed the break block"));
        QCOMPARE(sortedLines(outcome.out), sortedLines(opt("verify", module.text + stepDeclaration).out));
        const Orders orders = ordersOf(outcome.out);
        for (const auto &[name, graph] : module.graphs.asKeyValueRange()) {
            QCOMPARE(orders[name].front(), "b0");
            if (const int last = graph.lastIndexOf(QList<int>()); reachable(graph, 0).contains(last))
                QCOMPARE(orders[name].back(), QString("b%1").arg(last));
        }
    }

    void ignoresUseListOrderAndNames() {
        const QByteArray input = readCase("random.ll");
        const Orders expected = ordersOf(opt("block-layout", input).out);
        // Reading bitcode builds the use lists in another order than parsing text does.
        const Outcome bitcode =
            run(llvmTool("llvm-as"), {"-preserve-bc-uselistorder=false", "-o", "-"}, input);
        QCOMPARE(ordersOf(opt("block-layout", bitcode.out).out), expected);
        // A new first letter for the blocks ending in 0 to 4 changes the names' alphabetical order.
        const QString renamed = QString(input).replace(QRegularExpression(R"(\bb(\d*[0-4])\b)"), R"(zz\1)");
        QCOMPARE(ordersOf(opt("block-layout", renamed.toUtf8()).out.replace("zz", "b")), expected);
    }

    void baseOrderFollowsDominatorsAndKeepsLoopsWhole() {
        const RandomModule module(300, false);
        const Orders orders = ordersOf(opt("block-layout", module.text + stepDeclaration).out);
        int reducibleWithLoops = 0;
        for (const auto &[name, graph] : module.graphs.asKeyValueRange()) {
            const QSet<int> live = reachable(graph, 0);
            QList<int> order;
            for (const QString &label : orders[name])
                if (live.contains(label.mid(1).toInt()))
                    order << label.mid(1).toInt();
            QCOMPARE(order.size(), live.size());

            Graph forward = graph;
            Graph backwards(graph.size());
            for (const int block : live)
                for (const int successor : graph[block])
                    backwards[successor] << block;
            for (const int header : live) {
                QSet<int> loop{header};
                for (const int block : live - reachable(graph, 0, header)) {
                    QVERIFY(order.indexOf(header) <= order.indexOf(block));
                    if (forward[block].removeAll(header) > 0)
                        loop += reachable(backwards, block, header);
                }
                const QList<int> run = order.mid(order.indexOf(header), loop.size());
                QCOMPARE(QSet<int>(run.begin(), run.end()), loop);
            }

            // A graph is reducible if it has no cycle once the back edges are gone.
            bool reducible = true;
            bool allForward = true;
            for (const int block : live)
                for (const int successor : forward[block]) {
                    reducible &= !reachable(forward, successor).contains(block);
                    allForward &= order.indexOf(block) < order.indexOf(successor);
                }
            QCOMPARE(allForward, reducible);
            reducibleWithLoops += reducible && forward != graph;
        }
        QVERIFY(reducibleWithLoops > 30);
    }

    void programsTakeTheSamePaths() {
        const RandomModule module(60, true);
        // @step prints the block and draws the next edge; it leaves an endless loop through longjmp.
        QByteArray program = module.text + R"(
            @seed = global i32 1
            @fuel = global i32 0
            @escape = global [128 x i64] zeroinitializer, align 16
            @format = constant [4 x i8] c"%d \00"
            declare i32 @printf(ptr, ...)
            declare i32 @_setjmp(ptr) returns_twice
            declare void @longjmp(ptr, i32)
            define i32 @step(i32 %block) {
              call i32 (ptr, ...) @printf(ptr @format, i32 %block)
              %fuel = atomicrmw sub ptr @fuel, i32 1 monotonic
              %spent = icmp eq i32 %fuel, 0
              br i1 %spent, label %stop, label %draw
            stop:
              call void @longjmp(ptr @escape, i32 1)
              unreachable
            draw:
              %old = load i32, ptr @seed
              %product = mul i32 %old, 1103515245
              %new = add i32 %product, 12345
              store i32 %new, ptr @seed
              %edge = lshr i32 %new, 30
              ret i32 %edge
            }
            define void @try(ptr %function) {
              store i32 100, ptr @fuel
              %jumped = call i32 @_setjmp(ptr @escape)
              %first = icmp eq i32 %jumped, 0
              br i1 %first, label %go, label %done
            go:
              call void %function()
              ret void
            done:
              ret void
            }
            define i32 @main() {
        )";
        for (const QString &name : module.graphs.keys())
            program += "call void @try(ptr @" + name.toUtf8() + ")\n";
        program += "ret i32 0\n}\n";

        const QByteArray reordered = opt("block-layout", program).out;
        QVERIFY(ordersOf(reordered)["f0"] != ordersOf(program)["f0"]);
        const Outcome before = run(llvmTool("lli"), {"-O0"}, program);
        const Outcome after = run(llvmTool("lli"), {"-O0"}, reordered);
        QVERIFY2(before.status == 0 && after.status == 0, before.err + after.err);
        QVERIFY(before.out.size() > 1000);
        QCOMPARE(after.out, before.out);
    }

    void aLargeFunctionIsLaidOut_data() {
        QTest::addColumn<QString>("shape");
        for (const char *shape : {"chain", "atomics", "switch"})
            QTest::newRow(shape) << shape;
    }

    void aLargeFunctionIsLaidOut() {
        QFETCH(QString, shape);
        const QByteArray input = largeFunction(shape, 100'000);
        QCOMPARE(opt("block-layout", input, {"-disable-output", "-pass-remarks=none"}).status, 0);
    }
};

QTEST_GUILESS_MAIN(BlockLayout)
#include "block_layout.moc"
