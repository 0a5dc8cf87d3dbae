/// A real log that is cut, spliced, interleaved or mutated gives steps or a clear refusal, and never a crash.
/// With IRSCOPE_TEST_EVERYTHING=1 the test runs many more rounds.
#include "analysis/diff/comparison.h"
#include "document/files.h"
#include "fixture.h"
#include "support/mlir_fixture.h"

#include <QRandomGenerator>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

const QList<QByteArray> &realLogs() {
    const QString passes =
        "globaldce,function(sroa,loop-mssa(loop-rotate,licm,loop-deletion)),cgscc(inline),globalopt";
    static const QList<QByteArray> logs{
        optLog(sampleModule(), passes, {"-print-after-all"}),
        optLog(sampleModule(), passes, {"-print-changed"}),
        optLog(sampleModule(), passes, {"-print-before-all"}),
        optLog(logCase("short-lived-call.ll"), "default<O2>", {"-print-changed"}),
        optLog(source("tests/cases/inputs/unnamed-functions.ll"), passes,
               {"-print-before-all", "-print-after-all"}),
        regionLog({"-print-after=unify-loop-exits,structurizecfg,amdgpu-annotate-uniform"}),
        outlinerLog(
            {"-print-after=codegenprepare,greedy,machine-sanmd,machine-outliner,aarch64-sls-hardening"}),
        readFile(logCase("old-llvm.log")) + readFile(logCase("commented-labels.log"))};
    return logs;
}

const QList<QByteArray> &mlirAndSpirvLogs() {
    const QString after = "--mlir-print-ir-after-all";
    const QString before = "--mlir-print-ir-before-all";
    static const QList<QByteArray> logs{
        mlirOpt(mlirCase("matmul.mlir"), loweringToLlvm, {after}).err + realLogs()[1],
        mlirOpt(mlirCase("matmul.mlir"), loweringToLlvm, {before, "--mlir-print-debuginfo"}).err,
        mlirOpt(mlirCase("nested.mlir"), nestedPasses, {before, after}).err,
        mlirOpt(mlirCase("nested.mlir"), nestedPasses, {after, "--mlir-print-ir-module-scope"}).err,
        mlirOpt(mlirCase("unregistered.mlir"), nestedPasses, {after, "--mlir-print-op-generic"}).err,
        logOf("sh", {"-c", R"(glslangValidator -V "$0" -o "$1" && spirv-opt -Os --print-all "$1" -o "$1")",
                     logCase("print-all.frag"), scratch("a.spv")})};
    return logs;
}

class Mutator {
public:
    explicit Mutator(std::uint32_t seed, const QList<QByteArray> &logs = realLogs())
        : random_(seed), logs_(logs) {}

    /// What two writers leave in one file, if each writes up to `most` bytes in its turn.
    QByteArray interleave(QByteArray first, QByteArray second, qsizetype most) {
        QByteArray mixed;
        for (; !first.isEmpty() || !second.isEmpty(); std::swap(first, second)) {
            const qsizetype size = 1 + below(most);
            mixed += first.left(size);
            first.remove(0, size);
        }
        return mixed;
    }

    QByteArray damagedLog() {
        QByteArray log = anyLog();
        switch (below(6)) {
        case 0:
            log = log.mid(below(log.size()), below(log.size()));
            return log + log + anyLog().mid(below(1000));
        case 1:
            return interleave(log, anyLog(), 4000);
        case 2:
            return editPieces(dumpsOf(log), dumpsOf(anyLog())).join();
        case 3:
            return editPieces(log.split('\n'), anyLog().split('\n')).join('\n');
        case 4:
            return editPieces(log.split(' '), log.split(' ')).join(' ');
        default:
            for (qsizetype edits = 1 + below(40); edits > 0; --edits) {
                constexpr std::string_view signs = "\n\r \"%@!#;:*(){}[],^<>019\x1b\xff";
                log[below(log.size())] = signs[below(signs.size())];
            }
            return log;
        }
    }

private:
    qsizetype below(qsizetype limit) { return random_.bounded(limit); }
    const QByteArray &anyLog() { return logs_[below(logs_.size())]; }

    static QList<QByteArray> dumpsOf(const QByteArray &log) {
        QList<QByteArray> dumps(1);
        for (const QByteArray &line : log.split('\n'))
            (line.contains(" IR ") ? dumps.emplace_back() : dumps.back()) += line + '\n';
        return dumps;
    }

    QList<QByteArray> editPieces(QList<QByteArray> pieces, const QList<QByteArray> &others) {
        for (qsizetype edits = 1 + below(30); edits > 0 && pieces.size() > 2; --edits) {
            const qsizetype at = below(pieces.size());
            if (const qsizetype kind = below(4); kind == 0)
                pieces.removeAt(at);
            else if (kind == 1)
                pieces.swapItemsAt(at, below(pieces.size()));
            else if (kind == 2)
                pieces[at].truncate(below(pieces[at].size() + 1));
            else
                pieces.insert(at, others[below(others.size())]);
        }
        return pieces;
    }

    QRandomGenerator random_;
    const QList<QByteArray> &logs_;
};

/// Everything that a step changed, and every global that its code names, has a version to show.
void checkTrace(const Trace &trace) {
    for (StepIndex step{}; step <= trace.latest(); step = next(step))
        for (const ValueId id : trace[step].changed) {
            QVERIFY(trace.versionNear(id, step));
            const Comparison change =
                compare(trace, id, step == StepIndex::Input ? step : previous(step), step);
            for (const Line &line : change.after.lines)
                for (const Reference &reference : line.references)
                    QVERIFY2(reference.kind != Placeholder::Kind::Global ||
                                 trace.versionNear(ValueId{reference.id}, step),
                             line.text.c_str());
        }
}

/// A failure of the reader starts with the file's name, or tells of the logged compiler's crash.
bool isFromReader(const std::string &message, const QString &path) {
    return QString::fromStdString(message).startsWith(path + ':') ||
           message.find("the log ends with a crash") != std::string::npos;
}

} // namespace

class FuzzTest : public QObject {
    Q_OBJECT

private slots:
    void damagedLogsGiveStepsOrARefusal_data() {
        QTest::addColumn<QList<QByteArray>>("logs");
        QTest::newRow("LLVM") << realLogs();
        QTest::newRow("MLIR and SPIR-V") << mlirAndSpirvLogs();
    }

    void damagedLogsGiveStepsOrARefusal() {
        QFETCH(QList<QByteArray>, logs);
        const int rounds = qEnvironmentVariableIsSet("IRSCOPE_TEST_EVERYTHING") ? 3000 : 120;
        int read = 0;
        for (int seed = 0; seed < rounds; ++seed) {
            const QString path = writeScratch("damaged.log", Mutator(seed, logs).damagedLog());
            const auto where = qScopeGuard([seed] {
                if (QTest::currentTestFailed())
                    qInfo("with seed %d", seed);
            });
            const Result<Input> input = readInput(path);
            if (!input || !input->isLog())
                continue;
            const std::unique_ptr<Run> run = traced(path);
            if (const std::optional<Failure> &failure = run->failure())
                QVERIFY2(isFromReader(failure->message, path), failure->message.c_str());
            checkTrace(*run->trace());
            if (QTest::currentTestFailed())
                return;
            if (run->failure() || ++read % 8 != 0)
                continue;
            for (const QStringList &command :
                 {QStringList{"steps", "--json"}, {"diff"}, {"show"}, {"totals"}}) {
                const Outcome outcome = cli(command + QStringList{path});
                QVERIFY2(outcome.status == 0, outcome.err.constData());
            }
        }
        QVERIFY(read > rounds / 2);
    }

    void mixedOutputOfThreadsIsNamed() {
        // LLVM writes the start of a banner in one piece, so shorter turns would not be realistic.
        for (const qsizetype turn : {60, 200, 3000})
            for (std::uint32_t seed = 0; seed < 4; ++seed) {
                const QByteArray &log = realLogs()[seed % 2];
                const Outcome outcome = cli({"steps", "-"}, log + Mutator(seed).interleave(log, log, turn));
                QCOMPARE(outcome.status, 1);
                QVERIFY2(outcome.err.contains("-Ccodegen-units=1") && !outcome.err.contains("-print-changed"),
                         outcome.err.constData());
            }
    }
};

QTEST_GUILESS_MAIN(FuzzTest)
#include "fuzz.moc"
