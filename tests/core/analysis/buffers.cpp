/// What `graph --kind memory` finds in ordinary, marked and lowered code, and how it follows buffers.
#include "analysis/memory/chart.h"
#include "support/cli.h"
#include "workspace/options.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>
#include <QXmlStreamReader>

using namespace irscope;
using test::cli;

namespace {

QStringList command() {
    return {"graph", "--kind", "memory"};
}

QJsonObject graph(const QStringList &arguments) {
    const test::Outcome outcome = cli(command() + QStringList{"--format", "json"} + arguments);
    if (outcome.status != 0)
        qFatal("%s", outcome.err.constData());
    return QJsonDocument::fromJson(outcome.out).object();
}

/// Such as "blur stack 64 0", with a question mark for null.
QStringList allocations(const QJsonObject &json) {
    const auto spell = [](const QJsonValue &value) {
        return value.isNull() ? QStringLiteral("?") : QString::number(value.toInteger(-7));
    };
    QStringList all;
    for (const QJsonValue one : json["allocations"].toArray())
        all << QStringList{one["name"].toString(), one["placement"].toString(), spell(one["bytes"]),
                           spell(one["slot"])}
                   .join(' ');
    return all;
}

QJsonObject named(const QJsonValue &array, const QString &name) {
    for (const QJsonValue one : array.toArray())
        if (one["name"] == name)
            return one.toObject();
    qFatal("nothing is named %s", qPrintable(name));
}

/// Such as "entry-loop exit-exit".
QString lifeOf(const QJsonObject &json, const QString &name) {
    QStringList ranges;
    for (const QJsonValue range : named(json["allocations"], name)["live"].toArray())
        ranges << test::strings(range).join('-');
    return ranges.join(' ');
}

QString ordinary() {
    static const QString path = [] {
        QString made = test::scratch("ordinary.ll");
        const test::Outcome outcome =
            test::run(test::llvmTool("clang"),
                      {"-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S",
                       "-emit-llvm", test::source("tests/cases/memory/ordinary.c"), "-o", made});
        if (outcome.status != 0)
            qFatal("%s", outcome.err.constData());
        return made;
    }();
    return path;
}

QString lowered() {
    return test::source("tests/cases/memory/lowered.ll");
}

std::shared_ptr<const Trace> traceOf(const QString &file, const std::string &passes) {
    Document document;
    std::vector<std::string> warnings;
    if (const auto failure = openFile(document, {.file = file.toStdString(), .passes = passes}, warnings))
        qFatal("%s", failure->message.c_str());
    document.start();
    document.wait();
    return document.run()->trace();
}

FunctionAt endOf(const Trace &trace, const std::string &function) {
    return {trace, trace.latest(), *trace.findFunction(function, trace.latest())};
}

QStringList fatesIn(const MemoryChart &chart) {
    QStringList fates;
    for (const BufferChange &change : chart.buffers)
        fates << QString::fromStdString(change.latest().name) + ' ' + nameOf(change.changeKind);
    return fates;
}

} // namespace

class BuffersTest : public QObject {
    Q_OBJECT

private slots:
    void allocasHaveTheirSizesSlotsAndLifetimes() {
        const QJsonObject json = graph({ordinary(), "--passes=", "--function", "frame"});
        QCOMPARE(allocations(json), (QStringList{"n.addr stack 4 0", "scalar stack 4 1", "both stack 104 2",
                                                 "first stack 100 3", "second stack 200 4"}));
        QCOMPARE(json["functions"][0]["stack_bytes"].toInt(), 412);
        QCOMPARE(json["functions"][0]["peak_stack_bytes"].toInt(), 312);
    }

    void restoringTheStackEndsOnlyWhatCameSinceItWasSaved() {
        for (const char *passes : {"--passes=", "--passes=sroa"}) {
            const QJsonObject json = graph({ordinary(), passes, "--function", "arrays"});
            QVERIFY(allocations(json).contains("vla stack ? ?"));
            QCOMPARE(lifeOf(json, "vla"), "entry-if.end5");
            QCOMPARE(lifeOf(json, "vla2"), "if.then-if.then");
        }
    }

    void heapPointersAreFollowedThroughVariables() {
        for (const char *passes : {"--passes=", "--passes=sroa"}) {
            const QJsonObject json = graph({ordinary(), passes, "--function", "heap"});
            QCOMPARE(allocations(json).filter(" heap "), (QStringList{"call heap 64 ?", "call1 heap 32 ?",
                                                                      "call6 heap ? ?", "call9 heap 128 ?"}));
            const auto endsOf = [&](const char *name) {
                return test::strings(named(json["allocations"], name)["ends"]);
            };
            QCOMPARE(endsOf("call"), (QStringList{"if.then5", "if.else7"}));
            QCOMPARE(endsOf("call1"), (QStringList{"if.then2", "if.else"}));
            QCOMPARE(endsOf("call6"), QStringList());
            QCOMPARE(endsOf("call9"), QStringList{"if.end8"});
            QCOMPARE(lifeOf(json, "call"),
                     "entry-entry if.end-if.then5 if.else7-if.else7"); // Not where it is null.
        }
    }

    void allocatorsAreKnownByNameOrByAttributes() {
        const QString file = test::writeScratch("new.ll", R"(
            declare ptr @_Znwm(i64)
            declare ptr @_ZnwmPv(i64, ptr)
            declare void @_ZdlPvm(ptr, i64)
            declare ptr @take(i32, i32) allockind("alloc") allocsize(0, 1)
            declare void @give(i32, ptr allocptr) allockind("free")
            declare ptr @calloc(i64, i64)
            declare ptr @malloc()
            declare i32 @personality(...)
            define void @f(ptr %place) personality ptr @personality {
            entry:
              %object = invoke ptr @_Znwm(i64 24) to label %made unwind label %failed
            made:
              %placed = call ptr @_ZnwmPv(i64 8, ptr %place)
              call void @_ZdlPvm(ptr %object, i64 24)
              %0 = call ptr @take(i32 3, i32 5)
              call void @give(i32 0, ptr %0)
              br label %rest
            rest:
              %vast = call ptr @calloc(i64 4611686018427387904, i64 8)
              %odd = call ptr @malloc()
              %scalable = alloca <vscale x 4 x i32>
              ret void
            failed:
              %1 = landingpad { ptr, i32 } cleanup
              resume { ptr, i32 } %1
            })");
        const QJsonObject json = graph({file, "--passes="});
        QCOMPARE(allocations(json), (QStringList{"object heap 24 ?", "0 heap 15 ?", "vast heap ? ?",
                                                 "odd heap ? ?", "scalable stack ? ?"}));
        QCOMPARE(lifeOf(json, "object"), "entry-made");
        QCOMPARE(lifeOf(json, "0"), "made-made");
    }

    void markersAreRequests() {
        const QString file = test::writeScratch("markers.ll", R"(
            @tile = constant [5 x i8] c"tile\00"
            @none = constant [5 x i8] c"none\00"
            @given = constant [6 x i8] c"given\00"
            declare ptr @irscope.allocate(ptr, i32, i64, i64, i1, ...)
            declare ptr @irscope.adopt(ptr, ptr, ptr, i1)
            declare void @irscope.free(ptr)
            define void @f(ptr %memory, ptr %free, i1 %again) {
            entry:
              br label %begin
            end:
              call void @irscope.free(ptr %a)
              br i1 %again, label %begin, label %exit
            begin:
              %a = call ptr (ptr, i32, i64, i64, i1, ...) @irscope.allocate(ptr @tile, i32 2, i64 4, i64 4, i1 true, i32 8, i64 3)
              br label %end
            exit:
              %b = call ptr (ptr, i32, i64, i64, i1, ...) @irscope.allocate(ptr @none, i32 0, i64 4, i64 4, i1 true, i32 -8)
              %c = call ptr @irscope.adopt(ptr @given, ptr %memory, ptr %free, i1 true)
              ret void
            })");
        const QJsonObject json = graph({file, "--passes="});
        QCOMPARE(allocations(json),
                 (QStringList{"tile requested 96 ?", "none requested 0 ?", "given requested ? ?"}));
        QCOMPARE(test::strings(json["allocations"], "request"), (QStringList{"stack", "auto", "adopted"}));
        QCOMPARE(lifeOf(json, "tile"), "end-end begin-begin");
    }

    /// The macro clamps an unsigned extent with `llvm.umin`, which `sroa` does not fold.
    void aClampedConstantExtentGivesASize() {
        const QString file = test::writeScratch("clamped.c", R"(#include <irscope/allocations.h>
            void f(__SIZE_TYPE__ unknown) {
                __SIZE_TYPE__ count = 6;
                IRSCOPE_ALLOCATE(int, "known", count, 2);
                IRSCOPE_ALLOCATE(int, "unknown", unknown, 2);
            })");
        QCOMPARE(allocations(graph({file, "--passes=sroa"})).filter(" requested "),
                 (QStringList{"known requested 48 ?", "unknown requested ? ?"}));
    }

    void marksTellTheBuffersOfOneSlotApart() {
        const QJsonObject json = graph({lowered(), "--passes="});
        QCOMPARE(allocations(json),
                 (QStringList{"sum register 4 ?", "plain stack 20 2", "image heap 20000 ?",
                              "blur_x stack 4096 0", "row pseudostack ? 1", "<b>blur_y & \"co\" stack 1024 0",
                              "column pseudostack ? 1"}));
        QCOMPARE(lifeOf(json, "image"), "entry-down");
        QCOMPARE(lifeOf(json, "blur_x"), "across-across");
        QCOMPARE(lifeOf(json, "<b>blur_y & \"co\""), "down-done");
        QCOMPARE(named(json["allocations"], "image")["reason"].toString(), "over the stack limit");
        QCOMPARE(named(json["allocations"], "image")["padding"].toInt(), 12);
        QCOMPARE(json["functions"][0]["stack_bytes"].toInt(), 4116);
    }

    void copiedAndDroppedMarksLoseNoMemory() {
        const QJsonObject json = graph({lowered(), "--passes=always-inline", "--function", "twice"});
        QCOMPARE(allocations(json).filter("blur_x"),
                 (QStringList{"blur_x stack 4096 0", "blur_x stack 4096 2"}));
        QVERIFY(allocations(json).contains("image heap 20000 ?")); // Its marked address has been folded away.
        QCOMPARE(json["functions"][0]["stack_bytes"].toInt(), 2 * 4116);

        QString text = test::readFile(lowered());
        text.remove(QRegularExpression(", !irscope\\.(begins|ends) !\\d"));
        QCOMPARE(
            allocations(graph({test::writeScratch("bare.ll", text.toUtf8()), "--passes="})),
            (QStringList{"slot stack 4096 0", "sum stack 4 1", "plain stack 20 2", "block heap 20012 ?"}));
    }

    void malformedMarksCountAsNone() {
        const QString file = test::writeScratch("malformed.ll", R"(
            define void @f() {
              %a = alloca i8, !irscope.begins !{}
              %b = alloca i8, !irscope.begins !{i32 1, !"nowhere", null, null, null, null}
              %c = alloca i8, !irscope.begins !{!"odd", !"stack", !"x", null, i128 99999999999999999999, i1 0}
              ret void
            })");
        QCOMPARE(allocations(graph({file, "--passes="})),
                 (QStringList{"a stack 1 0", "b stack 1 1", "odd stack ? ?"}));
    }

    void sroaPromotesAndSplits() {
        const QString file = test::writeScratch("split.ll", R"(
            define i32 @f(i32 %n, ptr %from, ptr %to) {
              %scalar = alloca i32
              %both = alloca { i32, [100 x i8] }
              store i32 %n, ptr %scalar
              store i32 %n, ptr %both
              %text = getelementptr i8, ptr %both, i64 4
              call void @llvm.memcpy.p0.p0.i64(ptr %text, ptr %from, i64 100, i1 false)
              call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %text, i64 100, i1 false)
              %result = load i32, ptr %scalar
              ret i32 %result
            })");
        const QJsonObject json = graph({file, "--passes=no-op-function,sroa", "--diff"});
        QCOMPARE(test::strings(json["changes"], "change"), (QStringList{"added", "promoted", "split"}));
        QCOMPARE(named(json["changes"], "scalar")["note"].toString(),
                 "promoted to registers by sroa (step 2)");
        QCOMPARE(json["changes"][0]["note"].toString(), "split from both by sroa (step 2)");
        QCOMPARE(json["functions"][0]["stack_bytes_before"].toInt(), 108);
        QCOMPARE(json["functions"][0]["stack_bytes"].toInt(), 100);
        QVERIFY(graph({file, "--passes=sroa"})["changes"].toArray().isEmpty());
    }

    void aRaisedAndLoweredBufferStaysOneBuffer() {
        const QString file = test::writeScratch("raise.ll", R"(
            declare ptr @malloc(i64)
            declare void @free(ptr)
            declare void @use(ptr captures(none)) nocallback nofree nounwind
            define void @f() {
              %1 = call ptr @malloc(i64 64)
              call void @use(ptr %1)
              call void @free(ptr %1)
              %same = call ptr @malloc(i64 64)
              call void @use(ptr %same)
              call void @free(ptr %same)
              %large = call ptr @malloc(i64 100000)
              call void @use(ptr %large)
              call void @free(ptr %large)
              ret void
            })");
        const QStringList run{file, "--passes=raise-allocations,lower-allocations", "--diff"};
        for (const char *step : {"1", "2"})
            QCOMPARE(test::strings(graph(run + QStringList{"--step", step})["changes"], "change"),
                     (QStringList{"changed", "changed", "changed"}));
        const QJsonObject whole = graph(run);
        QCOMPARE(allocations(whole), (QStringList{"1 stack 64 0", "same stack 64 0", "large heap 100000 ?"}));
        QCOMPARE(test::strings(whole["allocations"], "status"), (QStringList{"changed", "changed", "same"}));
        for (const QJsonValue change : whole["changes"].toArray())
            QCOMPARE(change["before"]["name"], change["after"]["name"]);
    }

    void aRaisedSizeIsUnsigned() {
        const QString file = test::writeScratch("huge.ll", R"(
            declare ptr @malloc(i64)
            declare void @free(ptr)
            define void @f() {
              %huge = call ptr @malloc(i64 -1)
              call void @free(ptr %huge)
              ret void
            })");
        QCOMPARE(allocations(graph({file, "--passes=raise-allocations"})), QStringList("huge requested ? ?"));
    }

    void twoTracesAreMatchedByNameAndOrder() {
        const auto one = traceOf(test::writeScratch("one.ll", R"(
            define void @f() {
              %kept = alloca i32
              %grown = alloca i32
              %gone = alloca i16
              %1 = alloca i64
              ret void
            })"),
                                 "");
        const auto other = traceOf(test::writeScratch("other.ll", R"(
            @first = global i8 0
            define void @f(i32) {
              %2 = alloca i8
              %3 = alloca i64
              %grown = alloca i64
              %kept = alloca i32
              ret void
            })"),
                                   "");
        QCOMPARE(fatesIn(chartOf(endOf(*one, "f"), endOf(*other, "f"))),
                 (QStringList{"2 added", "3 same", "grown changed", "kept same", "gone removed"}));
    }

    /// Between any two steps, in either order, each buffer of both states is in the chart once and on its
    /// axis.
    void everyChartAccountsForBothStates() {
        const auto trace = traceOf(ordinary(), "default<O2>");
        int charts = 0;
        for (const ValueId function : trace->functions())
            for (const Trace::Change &from : trace->history(function))
                for (const Trace::Change &to : trace->history(function)) {
                    const FunctionAt before{*trace, from.step, function};
                    const FunctionAt after{*trace, to.step, function};
                    const MemoryChart chart = chartOf(before, after);
                    std::size_t old = 0;
                    std::size_t now = 0;
                    for (const BufferChange &change : chart.buffers) {
                        old += change.changeKind != BufferChangeKind::Added;
                        now += change.after.has_value();
                        double last = -1;
                        for (const LiveRange &stretch : change.latest().liveRanges) {
                            QVERIFY(last < stretch.from && stretch.from < stretch.to);
                            last = stretch.to;
                        }
                        QVERIFY(last <= static_cast<double>(chart.columns.size()));
                    }
                    QCOMPARE(old, memoryOf(before).buffers.size());
                    QCOMPARE(now, memoryOf(after).buffers.size());
                    ++charts;
                }
        QVERIFY(charts > 50);
    }

    void aStepThatRebuildsTheSameCodeChangesNothing() {
        const auto trace = traceOf(ordinary(), "default<O2>");
        for (const ValueId function : trace->functions()) {
            const std::span<const Trace::Change> history = trace->history(function);
            for (std::size_t i = 1; i < history.size(); ++i)
                if (history[i].version && history[i].version->blocks == history[i - 1].version->blocks)
                    QCOMPARE(history[i].version->memory, history[i - 1].version->memory);
        }
    }

    void picturesKeepNamesAsText() {
        const test::Outcome svg = cli(command() + QStringList{lowered(), "--passes=", "--format", "svg"});
        QString text;
        QXmlStreamReader reader(svg.out);
        while (!reader.atEnd())
            if (reader.readNext() == QXmlStreamReader::Characters)
                text += reader.text();
        QVERIFY(!reader.hasError());
        QVERIFY(text.contains("<b>blur_y & \"co\"") && text.contains("Stack: 4,116 B"));
        QVERIFY(cli(command() + QStringList{lowered(), "--passes=", "--format", "png"})
                    .out.startsWith("\x89PNG"));
        const QByteArray dot = cli(command() + QStringList{lowered(), "--passes=", "--format", "dot"}).out;
        QVERIFY(dot.contains(R"(<b>blur_y &amp; \"co\")") && dot.contains("f0b3 -> f0b5"));
    }

    void machineCodeAndLogsSayWhyTheyHaveNoBuffers() {
        Trace trace;
        const ValueId function{1};
        for (Record record :
             {Record(Version{.id = function}), Record(StepStart{}), Record(record::StepEnd{}),
              Record(StepStart{}), Record(Version{.id = function, .language = Language::Machine})})
            trace.append(record);
        QCOMPARE(whyNoMemoryInfo({trace, StepIndex{1}, function}), "");
        QVERIFY(whyNoMemoryInfo({trace, StepIndex{1}, function}, logCapabilities)
                    .starts_with("a log holds only printed text"));
        const std::string why = whyNoMemoryInfo({trace, StepIndex{2}, function});
        QVERIFY2(why.starts_with("this is machine code") && why.ends_with("up to step 1"), why.c_str());
    }

    void spirvIsRefusedWithTheReason() {
        const test::Outcome outcome = cli(
            command() + QStringList{test::source("tests/cases/inputs/switch-64-bit.spvasm"), "--passes="});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("SPIR-V, which has no stack or heap"), outcome.err);
    }
};

QTEST_GUILESS_MAIN(BuffersTest)
#include "buffers.moc"
