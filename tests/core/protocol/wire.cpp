/// Records survive the wire however the stream is cut up, and damage is noticed.
#include "protocol/wire.h"

#include <QRandomGenerator>
#include <QTest>

using namespace irscope;

namespace {

Pipeline pipeline() {
    return {.source = "default<O2>",
            .expanded = true,
            .passes = {{.id = NodeId{1},
                        .name = "function",
                        .splitGroup = NodeId{1},
                        .children = {{.name = "sroa", .parameters = "a;b"}}}},
            .lastId = 2};
}

Block block() {
    return {ValueId{4},
            TextId{2},
            {InstructionIndex{7}, InstructionIndex{9}},
            {{ValueId{5}, Edge::Kind::Case, TextId{3}, 0.25F}}};
}

std::string stream() {
    std::string bytes;
    for (const Record &record : {Record(pipeline()), Record(record::Text{std::string("a\0b", 3)}),
                                 Record(block()), Record(record::Done{})})
        appendFrame(bytes, record);
    return bytes;
}

} // namespace

class WireTest : public QObject {
    Q_OBJECT

private slots:
    void recordsArriveWholeWhereverTheStreamIsCut() {
        const std::string bytes = stream();
        for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
            std::vector<Record> records;
            std::string pending;
            for (const std::string &piece : {bytes.substr(0, cut), bytes.substr(cut)}) {
                std::string_view rest = pending += piece;
                while (std::optional<Record> record = takeRecord(rest))
                    records.push_back(std::move(*record));
                pending = std::string(rest);
            }
            QCOMPARE(records.size(), 4);
            QVERIFY(std::get<Pipeline>(records[0]) == pipeline());
            QCOMPARE(std::get<record::Text>(records[1]).text, std::string("a\0b", 3));
            QVERIFY(std::get<Block>(records[2]) == block());
            QVERIFY(std::holds_alternative<record::Done>(records[3]) && pending.empty());
        }
    }

    void damageIsThrownAndNeverReadPast() {
        QRandomGenerator random(1);
        int noticed = 0;
        for (int round = 0; round < 2000; ++round) {
            std::string bytes = stream();
            bytes[random.bounded(int(bytes.size()))] = char(random.bounded(256));
            try {
                for (std::string_view rest = bytes; takeRecord(rest);)
                    QVERIFY(rest.size() < bytes.size());
            } catch (const std::runtime_error &) {
                ++noticed;
            }
        }
        QVERIFY(noticed > 100);
    }
};

QTEST_GUILESS_MAIN(WireTest)
#include "wire.moc"
