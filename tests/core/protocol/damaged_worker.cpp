/// A worker that sends damaged records ends its run with a message, and never takes the program with it.
#include "base/encoding.h"
#include "client/query_worker.h"
#include "model/memory.h"
#include "protocol/wire.h"
#include "support/cli.h"

#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

QByteArray framesOf(const std::vector<Record> &records) {
    std::string bytes;
    for (const Record &record : records)
        appendFrame(bytes, record);
    return QByteArray::fromStdString(bytes);
}

/// A valid input: one text, shape, instruction and block, which make the function with id 1.
QByteArray input() {
    return framesOf({record::Phase{"reading", true}, record::Text{"f"}, LineTemplate{.text = "  ret void"},
                     Instruction{ValueId{3}}, Block{.id = ValueId{2}, .instructions = {InstructionIndex{0}}},
                     Version{.id = ValueId{1}, .name = TextId{1}, .blocks = {BlockIndex{0}}, .size = 1},
                     record::ModuleOrder{{ValueId{1}}}});
}

/// The frame of a record whose last byte is replaced.
QByteArray endingIn(char byte, const Record &record) {
    return framesOf({record}).chopped(1) + byte;
}

void answerWith(const QByteArray &bytes,
                const QByteArray &start = framesOf({record::Hello{protocolVersion}})) {
    qputenv("MOCK_WORKER_ANSWER", writeScratch("answer", start + bytes).toUtf8());
}

std::string layoutFailure() {
    QueryWorker worker;
    std::string message;
    worker.layOut({.nodes = {{10, 10}}}, [&](const Result<Geometry> &geometry) {
        message = geometry ? "accepted" : geometry.failure().message;
    });
    return QTest::qWaitFor([&] { return !message.empty(); }, 60'000) ? message : "no answer";
}

QString module() {
    return writeScratch("a.ll", "");
}

} // namespace

class DamagedWorkerTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("IRSCOPE_WORKER", built("tests/bin/mock-worker").toUtf8()); }

    void validRecordsAreTaken() {
        answerWith(input() + framesOf({record::Done{}}));
        const Outcome outcome = cli({"show", module(), "--function", "f"});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.out.contains("ret void"));
    }

    void aFunctionCanBeMadeAndRemovedInOneStep() {
        answerWith(input() +
                   framesOf({record::Text{"brief"}, StepStart{}, Version{.id = ValueId{9}, .name = TextId{2}},
                             record::Removed{ValueId{9}}, record::StepEnd{}, record::Done{}}));
        const Outcome outcome = cli({"steps", module(), "--json"});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.out.contains("brief"));
    }

    void damageIsNamed_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QByteArray>("complaint");
        const auto row = [](const char *name, const std::vector<Record> &records, const char *complaint) {
            QTest::newRow(name) << framesOf(records) << QByteArray(complaint);
        };
        const ValueId id{9};
        const LineTemplate withHole{.text = "x", .placeholders = {{1, Placeholder::Kind::Annotation, 0}}};
        row("pass name", {StepStart{.pass = TextId{999}}}, "text id");
        row("in a step", {StepStart{}, Replacement{.constant = TextId{2}}}, "text id");
        row("level", {StepStart{.level = static_cast<Level>(40)}}, "enum");
        row("exit status", {Failure{"x", static_cast<Failure::Kind>(0)}}, "enum");
        row("shape", {Instruction{id, {}, TemplateId{1}}}, "template id");
        row("value", {Instruction{ValueId{1U << 31}}}, "value id");
        row("hole", {LineTemplate{.text = "x", .placeholders = {{2}}}}, "placeholders");
        row("operand", {withHole, Instruction{id, {}, TemplateId{1}}}, "operand");
        row("metadata", {withHole, Instruction{id, {}, TemplateId{1}, {}, {5}}, Version{id}}, "metadata");
        row("instruction", {Block{.id = id, .instructions = {InstructionIndex{1}}}}, "instruction");
        row("probability", {Block{.id = id, .edges = {{.probability = NAN}}}}, "probability");
        row("block", {Version{.id = id, .blocks = {BlockIndex{1}}}}, "block");
        row("size", {Version{.id = id, .size = ~0U}}, "size");
        row("resource", {Version{.id = id, .resources = {.origins = {{PointerOrigin::Kind::Declared, 0}}}}},
            "resource");
        row("memory facts",
            {record::Text{encoding::encode(MemoryFacts{{{.name = TextId{7}}}})},
             Version{.id = id, .memory = TextId{2}}},
            "text id");
        row("pass id", {Pipeline{.passes = {{.id = NodeId{2}}}, .lastId = 1}}, "id of a pass");
        QTest::newRow("bool") << endingIn(2, record::Phase{}) << QByteArray("bool");
        QTest::newRow("kind") << endingIn(120, record::Done{}) << QByteArray("no known kind");
        QTest::newRow("length") << QByteArray("\xff\xff\xff\x7f") << QByteArray("cut short");
    }

    void damageIsNamed() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QByteArray, complaint);
        answerWith(input() + bytes + framesOf({record::Done{}}));
        const Outcome outcome = cli({"steps", module()});
        QCOMPARE(outcome.status, 3);
        QVERIFY2(outcome.err.contains("the worker sent damaged data") && outcome.err.contains(complaint),
                 outcome.err);
    }

    void anotherProtocolIsNamed_data() {
        QTest::addColumn<QByteArray>("start");
        QTest::addColumn<QByteArray>("complaint");
        QTest::newRow("another version")
            << framesOf({record::Hello{999}}) << QByteArray("gives protocol version 999");
        QTest::newRow("no Hello") << QByteArray() << QByteArray("gives no protocol version");
        QTest::newRow("another program")
            << QByteArray("usage: ...\n") << QByteArray("gives no protocol version");
    }

    void anotherProtocolIsNamed() {
        QFETCH(const QByteArray, start);
        QFETCH(const QByteArray, complaint);
        answerWith(input() + framesOf({record::Done{}}), start);
        const Outcome outcome = cli({"steps", module()});
        QCOMPARE(outcome.status, 3);
        for (const QByteArray &message : {outcome.err, QByteArray::fromStdString(layoutFailure())})
            QVERIFY2(
                message.contains(complaint.contains("no protocol")
                                     ? "the worker sent damaged data, or is not from this version of irscope"
                                     : "the worker is not from this version of irscope") &&
                    message.contains("mock-worker " + complaint),
                message);
    }

    void anExportNeedsItsFile() {
        answerWith(framesOf({record::Done{}}));
        const Outcome outcome = cli({"export", module(), "-o", scratch("a.o")});
        QCOMPARE(outcome.status, 3);
        QVERIFY2(outcome.err.contains("the worker sent damaged data"), outcome.err);
    }

    void aLayoutMustFitItsGraph() {
        for (const Record &answer : {Record(Geometry{}), Record(record::Catalogue{})}) {
            answerWith(framesOf({answer}));
            const std::string message = layoutFailure();
            QVERIFY2(message.starts_with("the worker sent damaged data"), message.c_str());
        }
    }

    void theWindowShowsTheMessage() {
        answerWith(input() + framesOf({StepStart{.pass = TextId{999}}}));
        const Outcome outcome = run(built("bin/irscope"), {module(), "--screenshot", scratch("window.png")});
        QCOMPARE(outcome.status, 3);
        QVERIFY2(outcome.err.contains("the worker sent damaged data"), outcome.err);
    }
};

QTEST_GUILESS_MAIN(DamagedWorkerTest)
#include "damaged_worker.moc"
