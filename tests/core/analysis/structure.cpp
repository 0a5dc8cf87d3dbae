/// Matching by structure: names and numbers are no change, and every real edit is one.
#include "analysis/diff/structure.h"

#include "analysis/runs/run_diff.h"
#include "client/run.h"
#include "support/programs.h"

#include <QTest>

#include <numeric>
#include <random>
#include <set>

using namespace irscope;

namespace {

using Random = std::mt19937;

int below(Random &random, int limit) {
    return int(random() % unsigned(limit));
}

/// A function as plain data, which can be edited and then spelt with any names.
struct Program {
    struct Operation {
        int opcode = 0;
        int left = 0; ///< A parameter, or an earlier operation of the block.
        int right = 0;
        int constant = 0;
        bool operator==(const Operation &) const = default;
    };
    struct Block {
        std::vector<Operation> operations;
        int taken = 0; ///< Never the entry. The last block returns.
        bool operator==(const Block &) const = default;
    };

    static constexpr int parameters = 3;
    static constexpr int opcodes = 6;
    std::vector<Block> blocks;
    bool operator==(const Program &) const = default;
};

Program randomProgram(Random &random) {
    Program program;
    program.blocks.resize(3 + below(random, 5));
    for (Program::Block &block : program.blocks) {
        for (int i = 0, count = 2 + below(random, 6); i < count; ++i)
            block.operations.push_back({below(random, Program::opcodes),
                                        below(random, Program::parameters + i),
                                        below(random, Program::parameters + i), below(random, 3)});
        block.taken = 1 + below(random, int(program.blocks.size()) - 1);
    }
    return program;
}

/// Changes one line. Whatever the operation, its text shows its opcode, its left operand and its constant.
Program edited(Program program, Random &random) {
    Program::Block &block = program.blocks[below(random, int(program.blocks.size()) - 1)];
    const int at = below(random, int(block.operations.size()));
    Program::Operation &operation = block.operations[at];
    switch (below(random, 4)) {
    case 0:
        operation.opcode = (operation.opcode + 1) % Program::opcodes;
        break;
    case 1:
        operation.left = (operation.left + 1) % (Program::parameters + at);
        break;
    case 2:
        operation.constant = (operation.constant + 1) % 3;
        break;
    default:
        block.taken = block.taken % (int(program.blocks.size()) - 1) + 1;
    }
    return program;
}

/// Draws all names from one pool, so that two spellings use the same names for other things.
QString spelt(const Program &program, int function, const std::array<int, 3> &numbers, Random &random) {
    std::vector<int> pool(200);
    std::iota(pool.begin(), pool.end(), 0);
    std::ranges::shuffle(pool, random);
    const int namedInFour = below(random, 5);
    int unnamed = 0;
    const auto name = [&] {
        pool.pop_back();
        return below(random, 4) < namedInFour ? "v" + QString::number(pool.back())
                                              : QString::number(unnamed++);
    };
    const QStringList parameters = {name(), name(), name()};
    QStringList labels;
    QList<QStringList> values;
    for (const Program::Block &block : program.blocks) {
        labels << name();
        values << parameters;
        for (std::size_t i = 0; i <= block.operations.size(); ++i)
            values.back() << name();
    }
    QString text =
        QStringLiteral("define i32 @f%1(i32 %").arg(function) + parameters.join(", i32 %") + ") {\n";
    for (int b = 0; b < labels.size(); ++b) {
        const Program::Block &block = program.blocks[b];
        const QStringList &own = values[b];
        text += labels[b] + ":\n";
        for (int i = 0; i < std::ssize(block.operations); ++i) {
            const auto &[opcode, left, right, constant] = block.operations[i];
            const QString a = "i32 %" + own[left];
            const QString k = QString::number(constant);
            const QString number = QString::number(numbers.at(constant));
            const QStringList forms = {"add " + a + ", " + k,
                                       "add nsw " + a + ", " + k,
                                       "call i32 @g(" + a + ", i32 %" + own[right] + ", i32 " + k + ")",
                                       "call i32 @h(" + a + "), !range !" + number,
                                       "call i32 @h(" + a + ") #" + number,
                                       "call i32 @p(" + a + ", ptr @.str." + number + ")"};
            text += "  %" + own[Program::parameters + i] + " = " + forms[opcode] + '\n';
        }
        text += "  %" + own.back() + " = icmp eq i32 %" + own[own.size() - 2] + ", 0\n";
        text += b + 1 == labels.size() ? "  ret i32 %" + own[own.size() - 2] + '\n'
                                       : "  br i1 %" + own.back() + ", label %" + labels[block.taken] +
                                             ", label %" + labels[b + 1] + '\n';
    }
    return text + "}\n";
}

/// With the functions in any order, and any numbers for the metadata, attribute groups and strings.
QString moduleOf(const std::vector<Program> &programs, Random &random) {
    std::array numbers = {0, 1, 2};
    std::ranges::shuffle(numbers, random);
    QStringList parts;
    for (int i = 0; i < std::ssize(programs); ++i)
        parts << spelt(programs[i], i, numbers, random);
    std::shuffle(parts.begin(), parts.end(), random);
    parts << "declare i32 @g(i32, i32, i32)\ndeclare i32 @h(i32)\ndeclare i32 @p(i32, ptr)\n";
    for (int k = 0; k < 3; ++k)
        parts << QStringLiteral("!%1 = !{i32 %2, i32 9}\nattributes #%1 = { \"k\"=\"%2\" }\n"
                                "@.str.%1 = private unnamed_addr constant [1 x i8] c\"%2\"\n")
                     .arg(numbers.at(k))
                     .arg(k);
    return parts.join("");
}

std::shared_ptr<const Trace> traceOf(const QString &module) {
    Run run({{"generated.ll", "", Input::Format::Ir, module.toStdString()}}, {});
    run.wait();
    if (run.failure())
        qFatal("%s", run.failure()->message.c_str());
    return run.trace();
}

std::set<ValueId> valuesOf(const Listing &listing) {
    std::set<ValueId> ids;
    for (const Line &line : listing.lines)
        for (const Reference &reference : line.references)
            if (reference.kind != Placeholder::Kind::Annotation)
                ids.insert(ValueId{reference.id});
    return ids;
}

QString described(const Comparison &comparison) {
    QString text;
    for (const Comparison::Entry &entry : comparison.entries)
        if (entry.mark != LineChange::Same)
            text +=
                signOf(entry.mark) + QString::fromStdString(flattened(comparison.lineOf(entry).text)) + '\n';
    return text;
}

Comparison compared(const QString &before, const QString &after, const char *function = "f") {
    const auto old = traceOf(before);
    const auto now = traceOf(after);
    return StructureMatch({*old}, {*now}).compare(*now->findFunction(function, StepIndex::Input));
}

constexpr int functionsInAModule = 150;

} // namespace

class StructureTest : public QObject {
    Q_OBJECT

private slots:
    void renamingAndRenumberingIsNoChange() {
        for (const unsigned seed : {1, 2, 3}) {
            Random random(seed);
            std::vector<Program> programs(functionsInAModule);
            std::ranges::generate(programs, [&] { return randomProgram(random); });
            const auto old = traceOf(moduleOf(programs, random));
            const auto now = traceOf(moduleOf(programs, random));
            StructureMatch match({*old}, {*now});
            QCOMPARE(now->functions().size(), programs.size());
            for (const ValueId id : now->functions()) {
                QVERIFY(match.isSame(id));
                const Comparison comparison = match.compare(id);
                QCOMPARE(described(comparison), "");
                QVERIFY(valuesOf(comparison.before) == valuesOf(comparison.after));
            }
            const RunDiff diff = compareRuns({*old}, {*now});
            QVERIFY(std::ranges::none_of(diff.functionDiffs, &RunDiff::FunctionDiff::differs));
            QVERIFY(!diff.module().divergence);
        }
    }

    void anEditIsFoundWhateverTheNames() {
        int edits = 0;
        int pinpointed = 0;
        for (const unsigned seed : {4, 5, 6}) {
            Random random(seed);
            std::vector<Program> programs(functionsInAModule);
            std::ranges::generate(programs, [&] { return randomProgram(random); });
            std::vector<Program> others = programs;
            for (Program &program : others)
                if (below(random, 4) != 0)
                    program = edited(program, random);
            const auto old = traceOf(moduleOf(programs, random));
            const auto now = traceOf(moduleOf(others, random));
            StructureMatch match({*old}, {*now});
            const RunDiff diff = compareRuns({*old}, {*now});
            for (std::size_t i = 0; i < programs.size(); ++i) {
                const RunDiff::FunctionDiff &part = *diff.find("f" + std::to_string(i));
                QCOMPARE(part.differs(), programs[i] != others[i]);
                QCOMPARE(part.divergence.has_value(), part.differs());
                const Comparison comparison = match.compare(part.id);
                QCOMPARE(comparison.differs, part.differs());
                edits += part.differs();
                pinpointed += part.lines == 1;

                // Views look up what the side before names in the trace after.
                const std::set<ValueId> known = valuesOf(comparison.after);
                for (const ValueId id : valuesOf(comparison.before))
                    QVERIFY(known.contains(id) || isForeign(id) || !now->history(id).empty());
                for (const Line &line : comparison.before.lines)
                    for (const Reference &reference : line.references)
                        QVERIFY(reference.kind != Placeholder::Kind::Annotation ||
                                (reference.id > 0 && reference.id < now->annotationCount()));
            }
        }
        // Where lines are much alike, an edit can fairly be told in another way.
        QVERIFY2(pinpointed * 100 >= edits * 90,
                 qPrintable(QStringLiteral("%1 of %2").arg(pinpointed).arg(edits)));
    }

    void readsAsExpected_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("marks");
        const auto f = [](const QString &body) {
            return "define i32 @f(i32 %a, i32 %b) {\n" + body + "\n}\n";
        };
        QTest::newRow("the same text uses another parameter")
            << f("ret i32 %a") << "define i32 @f(i32 %b, i32 %a) {\nret i32 %a\n}\n"
            << "~ret i32 %a\n";
        QTest::newRow("an insertion renumbers what follows")
            << f("%1 = add i32 %a, 1\n%2 = add i32 %1, 1\nret i32 %2")
            << f("%1 = mul i32 %b, 3\n%2 = add i32 %a, 1\n%3 = add i32 %2, 1\nret i32 %3")
            << "+%1 = mul i32 %b, 3\n";
        QTest::newRow("a hoist is a move") << f("br label %x\nx:\n%m = mul i32 %a, %b\nret i32 %m")
                                           << f("%h = mul i32 %a, %b\nbr label %y\ny:\nret i32 %h")
                                           << ">%h = mul i32 %a, %b\n<%m = mul i32 %a, %b\n";
        const QString use = f("%v = load i32, ptr @0\nret i32 %v");
        QTest::newRow("an unnamed global has another number")
            << "@0 = global i32 1\n" + use
            << "@0 = global i32 7\n@1 = global i32 1\n" + QString(use).replace("@0", "@1") << "";
        QTest::newRow("another of two like globals")
            << "@0 = global i32 1\n@1 = global i32 1\n" + use
            << "@0 = global i32 1\n@1 = global i32 1\n" + QString(use).replace("@0", "@1")
            << "~%v = load i32, ptr @1, align 4\n";
        const QString assembly = f("call void asm \"a b\", \"\"()\nret i32 0");
        QTest::newRow("a space in a string counts")
            << assembly << QString(assembly).replace("a b", "ab") << "~call void asm \"ab\", \"\"()\n";
    }

    void readsAsExpected() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        QTEST(described(compared(before, after)), "marks");
    }
};

QTEST_GUILESS_MAIN(StructureTest)
#include "structure.moc"
