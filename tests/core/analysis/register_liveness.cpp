/// The operands of machine IR, and live ranges in random functions against a search of every path.
#include "analysis/machine/liveness.h"
#include "syntax/machine_text.h"

#include <QTest>

#include <random>
#include <set>

using namespace irscope;

namespace {

constexpr std::uint32_t registerCount = 4;

struct Operation {
    std::uint32_t written = 0;
    std::uint32_t read = 0;
    std::vector<std::size_t> next; ///< The operations that can follow it.
};

Listing randomFunction(std::mt19937 &random, std::vector<Operation> &operations) {
    constexpr std::uint32_t blockCount = 5;
    constexpr std::size_t blockSize = 3;
    Listing listing;
    for (std::uint32_t block = 0; block < blockCount; ++block) {
        listing.blocks.push_back(
            {.id = ValueId{block + 1}, .begin = block * blockSize, .end = (block + 1) * blockSize});
        for (std::size_t i = 0; i < blockSize; ++i) {
            const Operation &made = operations.emplace_back(Operation{std::uint32_t(random() % registerCount),
                                                                      std::uint32_t(random() % registerCount),
                                                                      {operations.size() + 1}});
            listing.lines.push_back({.text = "  %" + std::to_string(made.written) + ":gr32 = NEG32r %" +
                                             std::to_string(made.read) + ":gr32",
                                     .language = Language::Machine});
        }
        operations.back().next.clear();
        for (std::size_t edges = random() % 3; edges > 0; --edges) {
            const std::uint32_t target = random() % blockCount;
            listing.blocks.back().successors.push_back({ValueId{target + 1}});
            operations.back().next.push_back(target * blockSize);
        }
    }
    return listing;
}

bool isLiveAfter(const std::vector<Operation> &operations, std::size_t at, std::uint32_t wanted) {
    std::set<std::size_t> seen;
    for (std::vector<std::size_t> pending = operations[at].next; !pending.empty();) {
        const Operation &reached = operations[pending.back()];
        const bool isNew = seen.insert(pending.back()).second;
        pending.pop_back();
        if (reached.read == wanted)
            return true;
        if (isNew && reached.written != wanted)
            pending.insert(pending.end(), reached.next.begin(), reached.next.end());
    }
    return false;
}

} // namespace

class RegisterLivenessTest : public QObject {
    Q_OBJECT

private slots:
    void operandsAreReadOrWritten_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("expected");
        QTest::newRow("tied")
            << "  %5:gr32 = ADD32rr %3:gr32(tied-def 0), killed %4:gr32, implicit-def dead $eflags"
            << "%5w %3r %4r $eflagsw";
        QTest::newRow("a part") << "  %7.sub_8bit:gr32 = SETCCr 4, implicit $eflags" << "%7rw $eflagsr";
        QTest::newRow("the first part") << "  undef %7.sub_32bit:gr64 = COPY %2:gr32" << "%7w %2r";
        QTest::newRow("undefined") << "  %1:vr128 = PXORrr undef %1:vr128(tied-def 0), %9:vr128"
                                   << "%1w %1 %9r";
        QTest::newRow("no registers")
            << "  MOV32mi %stack.0, 1, %bb.3 :: (store (s32) into %ir.5, %12)" << "";
    }

    void operandsAreReadOrWritten() {
        QFETCH(QString, line);
        const std::string text = line.toStdString();
        QStringList found;
        for (const RegisterOperand &operand : registersIn(text))
            found << QString::fromUtf8(operand.name) + (operand.reads ? "r" : "") +
                         (operand.writes ? "w" : "");
        QTEST(found.join(' '), "expected");
    }

    void aRegisterIsLiveIfAPathReadsItFirst() {
        for (unsigned seed = 0; seed < 300; ++seed) {
            std::mt19937 random(seed);
            std::vector<Operation> operations;
            Liveness liveness = livenessOf(randomFunction(random, operations));
            for (std::size_t at = 0; at < operations.size(); ++at) {
                int live = 0;
                for (std::uint32_t index = 0; index < registerCount; ++index) {
                    const auto covers = [&](const Liveness::Segment &segment) {
                        return segment.first <= at && at < segment.second;
                    };
                    const auto count = std::ranges::count_if(liveness.ranges[idOfRegister(index)], covers);
                    QVERIFY2(count == isLiveAfter(operations, at, index), qPrintable(QString::number(seed)));
                    live += int(count);
                }
                QCOMPARE(liveness.pressures.at(0).live.at(at), live);
            }
        }
    }
};

QTEST_APPLESS_MAIN(RegisterLivenessTest)
#include "register_liveness.moc"
