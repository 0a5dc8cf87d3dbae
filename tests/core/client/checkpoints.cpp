/// A run that goes on from a checkpoint must be the run from the start.
#include "client/checkpoint_store.h"
#include "client/run.h"
#include "document/files.h"
#include "model/listing.h"
#include "pipeline/edit.h"
#include "support/programs.h"
#include "support/variables.h"
#include "workspace/options.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTest>

#include <csignal>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace irscope;
using namespace irscope::test;

namespace {

void open(Document &document, const Settings &settings, double checkpointSeconds) {
    document.checkpointSeconds = checkpointSeconds;
    document.open(*readInput(source("resources/examples/tour.c")), settings);
    document.start();
    document.wait();
}

/// Each step, with its remarks and the text of all that it changed.
QStringList account(const Trace &trace) {
    QStringList steps;
    for (StepIndex index{}; index <= trace.latest(); index = next(index)) {
        const Step &step = trace[index];
        std::string text =
            trace[step.start.pass] + ' ' + trace[step.start.unit] + ' ' + nameOf(step.status()) + '\n';
        for (const Remark &remark : trace.outputOf(index).remarks)
            text += remark.message + '\n';
        for (const ValueId id : step.changed)
            text += textOf(listGlobal(trace, id, index));
        steps << QString::fromStdString(text);
    }
    return steps;
}

QStringList fromTheStart(const Settings &settings) {
    Document fresh;
    open(fresh, settings, 0);
    return account(*fresh.run()->trace());
}

/// The paused copies and runs of this program.
QList<pid_t> workers() {
    QList<pid_t> found;
    for (const QString &process : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs))
        if (QFile environment("/proc/" + process + "/environ");
            environment.open(QIODevice::ReadOnly) &&
            environment.readAll().split('\0').contains("IRSCOPE_TEST_OWNER=" + qgetenv("IRSCOPE_TEST_OWNER")))
            found << process.toInt();
    return found;
}

/// The preset on its own would run in clang, which leaves no checkpoints.
Settings standard() {
    return {.pipeline = {.source = "module(default<O2>)"}};
}

/// Returns the bytes of files in `folder` that the process has mapped.
std::uint64_t bytesMappedFrom(const QString &folder, pid_t process) {
    std::uint64_t bytes = 0;
    for (const QByteArray &line : readFile(QString("/proc/%1/maps").arg(process)).split('\n'))
        if (line.contains(QDir(folder).canonicalPath().toUtf8() + '/')) {
            const QList<QByteArray> range = line.left(line.indexOf(' ')).split('-');
            bytes += range[1].toULongLong(nullptr, 16) - range[0].toULongLong(nullptr, 16);
        }
    return bytes;
}

/// Returns the bytes of the process's memory that no file backs.
std::uint64_t anonymousBytesOf(pid_t process) {
    const QString status = readFile(QString("/proc/%1/status").arg(process));
    return QRegularExpression(R"(RssAnon:\s*(\d+))").match(status).captured(1).toULongLong() << 10;
}

/// Runs the standard pipeline, and passes each of its checkpoints to `keep`.
void runWithCheckpoints(const std::function<void(Checkpoint)> &keep) {
    Run run({.input = *readInput(source("resources/examples/tour.c")),
             .settings = standard(),
             .checkpointMilliseconds = 1},
            {});
    run.keepCheckpoint = keep;
    run.wait();
}

NodeId lastNodeNamed(const Pipeline &pipeline, const std::string &name) {
    NodeId id{};
    forEachNode(pipeline.passes, [&](const PassNode &node) { id = node.name == name ? node.id : id; });
    return id;
}

constexpr double often = 0.001;

} // namespace

class CheckpointsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        qputenv("IRSCOPE_TEST_OWNER", QByteArray::number(QCoreApplication::applicationPid()));
    }

    void skipsAndTheirUndoingGiveTheRunFromTheStart() {
        Document document;
        open(document, standard(), often);
        QRandomGenerator random(9);
        int resumed = 0;
        for (int round = 0; round < 24; ++round) {
            const std::shared_ptr<const Trace> trace = document.run()->trace();
            StepIndex step{};
            const auto isWorthToggling = [](const Step &one) {
                return one.skipped() || (one.start.runReason == RunReason::Optional && !one.changed.empty());
            };
            while (step == StepIndex::Input || !isWorthToggling((*trace)[step]))
                step = StepIndex{random.bounded(number(trace->latest()))};
            if (round % 4 == 3)
                document.undoStack().undo();
            else
                QVERIFY(!document.toggleSkip(*trace, step));
            document.wait();
            QVERIFY(!document.failure());
            resumed += document.run()->resumedAfter() != StepIndex::Input;
            QCOMPARE(account(*document.run()->trace()), fromTheStart(document.settings()));
        }
        QVERIFY2(resumed >= 6, qPrintable(QString::number(resumed)));
    }

    void untickingALatePassGoesOnFromACheckpoint() {
        Document document;
        open(document, {.pipeline = {.source = "default<O2>,default<O2>,function(reg2mem)"}}, often);
        const NodeId late = lastNodeNamed(document.settings().pipeline, "reg2mem");
        for (const bool enabled : {false, true}) {
            document.edit("toggle",
                          [&](Settings &settings) { setEnabled(settings.pipeline, late, enabled); });
            document.wait();
            QVERIFY(document.run()->resumedAfter() != StepIndex::Input);
            QCOMPARE(account(*document.run()->trace()), fromTheStart(document.settings()));
        }
    }

    void anyOtherChangeStartsAfresh() {
        Document document;
        open(document, standard(), often);
        document.edit("option", [](Settings &settings) { settings.llvmOptions = {"-inline-threshold=0"}; });
        QCOMPARE(document.run()->resumedAfter(), StepIndex::Input);
        document.wait();
        document.reload();
        QTRY_VERIFY(!document.isReloading());
        QCOMPARE(document.run()->resumedAfter(), StepIndex::Input);
    }

    void aResumedRunCanCrashHangAndBeCancelled() {
        for (const std::string fault : {"segfault", "hang"}) {
            Document document;
            document.limits.seconds = 120;
            document.checkpointSeconds = often;
            document.open(*readInput(source("resources/examples/tour.c")),
                          {.pipeline = {.source = "default<O2>,function(" + fault + ')'},
                           .plugins = {built("lib/libfaulty-passes.so").toStdString()}});
            document.start();
            QVERIFY(QTest::qWaitFor(
                [&] {
                    return !document.isBusy() ||
                           document.run()->activity().find("hang on") != std::string::npos;
                },
                60'000));
            const std::shared_ptr<const Trace> trace = document.run()->trace();
            const StepIndex guilty = trace->latest();
            QVERIFY(!document.toggleSkip(*trace, guilty));
            QVERIFY(document.run()->resumedAfter() != StepIndex::Input);
            QVERIFY(QTest::qWaitFor([&] { return document.run()->trace()->latest() > guilty; }, 60'000));
            if (fault == "hang")
                document.run()->cancel();
            QVERIFY(QTest::qWaitFor([&] { return !document.isBusy(); }, 60'000));
            const QString message = QString::fromStdString(document.failure()->message);
            QVERIFY2(message.startsWith("step " + QString::number(number(guilty) + 1)), qPrintable(message));
            QVERIFY2(message.contains(fault == "hang" ? "cancelled" : "SIGSEGV"), qPrintable(message));
            if (fault != "hang")
                QVERIFY(document.run()->trace()->outputOf(next(guilty)).output.find("irscope-worker") !=
                        std::string::npos);
        }
    }

    /// The filter stays for the tests that follow, and the workers inherit it.
    void cancellingNeedsNoPidfdOpen() {
        std::array<sock_filter, 4> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_pidfd_open, 0, 1),
                                          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                                          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
        const sock_fprog filter{rules.size(), rules.data()};
        if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
            prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
            QSKIP("this kernel has no seccomp filters");
        QCOMPARE(syscall(SYS_pidfd_open, getpid(), 0), -1);
        aResumedRunCanCrashHangAndBeCancelled();
    }

    void aCopyThatWasKilledIsDoneWithout_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("before its order") << SIGKILL;
        QTest::newRow("with its order unread") << SIGSTOP;
    }

    void aCopyThatWasKilledIsDoneWithout() {
        QFETCH(int, signal);
        QVERIFY(QTest::qWaitFor([] { return workers().isEmpty(); }, 60'000));
        Document document;
        open(document, standard(), often);
        const QList<pid_t> copies = workers();
        QVERIFY(!copies.isEmpty());
        for (const pid_t copy : copies)
            kill(copy, signal);
        QVERIFY(signal == SIGSTOP || QTest::qWaitFor([] { return workers().isEmpty(); }, 60'000));
        const std::shared_ptr<const Trace> trace = document.run()->trace();
        StepIndex step = trace->latest();
        while ((*trace)[step].start.runReason != RunReason::Optional)
            step = previous(step);
        QVERIFY(!document.toggleSkip(*trace, step));
        if (signal == SIGSTOP) {
            QVERIFY(document.run()->resumedAfter() != StepIndex::Input);
            for (const pid_t copy : copies)
                kill(copy, SIGKILL);
        }
        document.wait();
        QVERIFY(!document.failure());
        QCOMPARE(account(*document.run()->trace()), fromTheStart(document.settings()));
    }

    void copiesStayWithinTheBudgetInTheUsersFolders_data() {
        QTest::addColumn<QString>("cache");
        QTest::addColumn<QString>("folder");
        QTest::newRow("the cache folder") << scratch("cache") << scratch("cache");
        QTest::newRow("no cache folder") << scratch("missing") << scratch("temporary");
    }

    void copiesStayWithinTheBudgetInTheUsersFolders() {
        QFETCH(QString, cache);
        QFETCH(QString, folder);
        QVERIFY(QDir().mkpath(scratch("cache")) && QDir().mkpath(scratch("temporary")));
        const auto cacheHome = withVariable("XDG_CACHE_HOME", cache);
        const auto temporary = withVariable("TMPDIR", scratch("temporary"));
        std::uint64_t largest = 0;
        runWithCheckpoints([&](const Checkpoint &one) { largest = std::max(largest, one.bytes); });

        const std::uint64_t budget = largest * 5 / 2;
        CheckpointStore store(budget);
        CheckpointStore tooSmall(1);
        std::uint64_t offered = 0;
        runWithCheckpoints([&](Checkpoint one) {
            offered += one.bytes;
            tooSmall.add({.socket = Descriptor(), .trace = one.trace, .bytes = one.bytes}, standard(),
                         standard());
            store.add(std::move(one), standard(), standard());
        });
        QCOMPARE_GT(offered, budget);
        QCOMPARE(tooSmall.count(), 0U);
        QVERIFY(store.resumePointFor(standard()));
        QCOMPARE_LT(store.count(), CheckpointStore::maxCount);
        QTRY_COMPARE_WITH_TIMEOUT(std::size_t(workers().size()), store.count(), 60'000);
        std::uint64_t held = 0;
        for (const pid_t copy : workers()) {
#ifndef __SANITIZE_ADDRESS__ // With AddressSanitizer a copy stays in memory.
            QTRY_VERIFY_WITH_TIMEOUT(bytesMappedFrom(folder, copy) > anonymousBytesOf(copy), 60'000);
#endif
            held += bytesMappedFrom(folder, copy) + anonymousBytesOf(copy);
        }
        QCOMPARE_LE(held, budget);
    }

    void copiesGoWithTheirDocument() {
        {
            Document document;
            open(document, standard(), often);
            QVERIFY(!workers().isEmpty());
        }
        QVERIFY(QTest::qWaitFor([] { return workers().isEmpty(); }, 60'000));
    }
};

QTEST_GUILESS_MAIN(CheckpointsTest)
#include "checkpoints.moc"
