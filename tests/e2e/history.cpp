/// `irscope-cli blame` and `search`, against the dumps that opt prints after each pass.
#include "support/cli.h"

#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

const char *const passes = "cgscc(inline),function(loop-mssa(licm),loop(loop-unroll-full),instsimplify)";

QStringList onStory(const QString &command, const QStringList &more) {
    return QStringList{command, source("tests/cases/history/story.ll"),
                       QStringLiteral("--passes=") + passes} +
           more;
}

/// The first step after which opt's text of @story matches a pattern, or with `there` false no longer does.
int stepOf(const QString &pattern, bool there = true) {
    static const QStringList dumps =
        QString(run(llvmTool("opt"),
                    {"-disable-output", "-print-after-all", "-print-module-scope",
                     QStringLiteral("-passes=") + passes, source("tests/cases/history/story.ll")})
                    .err)
            .split("*** IR Dump After ");
    bool was = false;
    for (int step = 1; step < dumps.size(); ++step) {
        const bool is = dumps[step].section("@story(", 1).contains(QRegularExpression(pattern));
        if (there ? is : was && !is)
            return step;
        was = is;
    }
    return -1;
}

/// Each event as "step kind", with its relatives.
QStringList eventsOf(const QJsonObject &result) {
    QStringList events;
    for (const QJsonValueConstRef value : result["history"].toArray()) {
        const QJsonObject event = value.toObject();
        events << QString::number(event["step"].toInt()) + ' ' + event["kind"].toString();
        for (const QJsonValueConstRef relative : event["related"].toArray())
            events.back() +=
                ", " + relative.toObject()["kind"].toString() + ' ' + relative.toObject()["text"].toString();
    }
    return events;
}

QStringList historyOf(const QString &value) {
    return eventsOf(cliJson(onStory("blame", {"--function", "story", "--value", value})));
}

QString at(int step, const QString &what) {
    return QString::number(step) + ' ' + what;
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void inliningMakesACopyThatReplacesTheCall() {
        const int inlined = stepOf("%product.i = ");
        QCOMPARE(historyOf("product.i").front(),
                 at(inlined, "created, copy_of %product = mul i32 %x, %by, "
                             "in_place_of %scaled = call i32 @scale(i32 %seen, i32 %area)"));
        QCOMPARE(
            historyOf("%scaled"),
            QStringList({"0 created", at(inlined, "replaced, replaced_by %product.i = mul i32 %seen, %area"),
                         at(inlined, "deleted")}));
    }

    void hoistingIsAMove() {
        const QJsonObject result = cliJson(onStory("blame", {"--function", "story", "--value", "area"}));
        QCOMPARE(eventsOf(result),
                 QStringList({"0 created", at(stepOf("%area = .*\n  br label %loop"), "moved")}));
        QCOMPARE(strings(result["history"], "from").back(), "loop");
        QCOMPARE(strings(result["history"], "block"), QStringList({"loop", "entry"}));
    }

    void unrollingMakesCopies() {
        QCOMPARE(historyOf("product.i.1"),
                 {at(stepOf("%product.i.1 = "), "created, copy_of %product.i = mul i32 %seen, %area")});
        QCOMPARE(historyOf("i").back(), at(stepOf("%i = phi", false), "deleted"));
    }

    void unswitchingMakesCopies() {
        const QString file = writeScratch("unswitched.ll", R"(define void @f(ptr %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  %seen = load volatile i1, ptr %p
  br i1 %c, label %then, label %latch
then:
  store volatile i8 0, ptr %p
  br label %latch
latch:
  br i1 %seen, label %loop, label %exit
exit:
  ret void
})");
        QCOMPARE(eventsOf(cliJson(
                     {"blame", file, "--passes=simple-loop-unswitch<nontrivial>", "--value", "seen.us"})),
                 {"3 created, copy_of %seen = load volatile i1, ptr %p, align 1"});
    }

    void aValueIsReplacedByAnArgumentOrAConstant() {
        const int simplified = stepOf("%same = ", false);
        QCOMPARE(historyOf("same"), QStringList({"0 created", at(simplified, "replaced, replaced_by %w"),
                                                 at(simplified, "deleted")}));
        QCOMPARE(historyOf("zero").value(1), at(simplified, "replaced, replaced_by i32 0"));
        QCOMPARE(historyOf("größe <b>"), QStringList({"0 created", at(stepOf("\nexit:", false), "regrouped"),
                                                      at(simplified, "changed")}));
    }

    void blameNamesTheStepsOfEachInstruction() {
        const QJsonArray lines = cliJson(onStory("blame", {"--function", "story"}))["lines"].toArray();
        const QString shown = cli(onStory("show", {"--function", "story"})).out;
        QCOMPARE(strings(lines, "text"), shown.split('\n')
                                             .filter(QRegularExpression("^  "))
                                             .replaceInStrings(QRegularExpression("^ +"), ""));
        const auto line = [&](const QString &text) {
            return lines[strings(lines, "text").indexOf(QRegularExpression(text + ".*"))].toObject();
        };
        QCOMPARE(line("%area")["created"], 0);
        QVERIFY(line("%area")["changed"].isNull());
        QCOMPARE(line("%area")["moved"], stepOf("%area = .*\n  br label %loop"));
        QCOMPARE(line("%seen.1")["created"], stepOf("%seen.1 = "));
        QCOMPARE(line("store volatile i32 %product.i,")["changed"], stepOf("%product.i = "));
        // A store has no name, so it is asked for by its line.
        const QString store = QString::number(line("store volatile i32 %product.i.1")["line"].toInt());
        QVERIFY(eventsOf(cliJson(onStory("blame", {"--function", "story", "--line", store})))
                    .front()
                    .contains("copy_of store volatile i32 %product.i, ptr %out"));
        const QJsonArray input = cliJson(onStory("blame", {"--step", "0"}))["lines"].toArray();
        QCOMPARE(strings(input, "created"), QStringList(15, "0"));
        QCOMPARE(strings(input, "function").count("scale"), 2);
    }

    void outliningTakesAnInstructionToAnotherFunction() {
        const QString file = writeScratch(
            "outlined.ll", readFile(source("tests/cases/history/story.ll"))
                               .replace("  ret i32 %\"", "  br label %end\nend:\n  ret i32 %\""));
        const QStringList arguments = {"blame",   file,   "--passes=function(loop-simplify),loop-extract",
                                       "--value", "next", "--function"};
        QVERIFY(eventsOf(cliJson(arguments + QStringList{"story"}))
                    .back()
                    .endsWith("deleted, went_to %next = add i32 %i, 1"));
        QVERIFY(eventsOf(cliJson(arguments + QStringList{"story.loop"}))
                    .front()
                    .endsWith("created, came_from %next = add i32 %i, 1"));
    }

    void spirvReplacementsAreToldByTheUsers() {
        const QString file = writeScratch("fold.spvasm", R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %out
OpExecutionMode %main OriginUpperLeft
OpName %main "main"
OpName %sum "sum"
OpDecorate %out Location 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%int = OpTypeInt 32 1
%ptr = OpTypePointer Output %int
%out = OpVariable %ptr Output
%two = OpConstant %int 2
%main = OpFunction %void None %fn
%entry = OpLabel
%sum = OpIAdd %int %two %two
OpStore %out %sum
OpReturn
OpFunctionEnd
)");
        QCOMPARE(
            eventsOf(cliJson(
                {"blame", file, "--passes=--merge-return --simplify-instructions", "--value", "sum"})),
            QStringList({"0 created", "2 replaced, replaced_by %int_4 = OpConstant %int 4", "2 deleted"}));
    }

    void searchFindsWhereATextComesAndGoes() {
        const auto found = [](const QStringList &arguments) {
            QStringList matches;
            for (const QJsonValueConstRef value : cliJson(onStory("search", arguments))["matches"].toArray())
                matches << at(value.toObject()["step"].toInt(), value.toObject()["kind"].toString());
            return matches;
        };
        QCOMPARE(found({"= PHI"}), QStringList({"0 appears", at(stepOf("= phi", false), "disappears")}));
        QCOMPARE(found({"mul i32", "--function", "story"}), {at(stepOf("mul i32"), "appears")});
        QCOMPARE(found({"mul i32", "--function", "story", "--all"}).back(),
                 at(stepOf("%product.i.1 = "), "more"));
        QCOMPARE(found({"= phi", "--step", "1"}), {"0 appears"});
        QVERIFY(cli(onStory("search", {"fdiv"})).out.contains("No line holds that text"));
    }

    void mistakesAreNamed_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto row = [](const char *message, int status, const QString &command,
                            const QStringList &more) {
            QTest::newRow(message) << onStory(command, more) << status << message;
        };
        row("story has no value named 'nope'", 1, "blame", {"--function", "story", "--value", "nope"});
        row("say which with --function", 2, "blame", {"--value", "area"});
        row("there is no line 99", 1, "blame", {"--function", "story", "--line", "99"});
        row("--line takes a number", 2, "blame", {"--function", "story", "--line", "x"});
        row("not both", 2, "blame", {"--line", "1", "--value", "area"});
        row("there is no step 999", 1, "blame", {"--value", "@scale", "--step", "999"});
        row("scale does not exist after step", 1, "blame", {"--function", "scale"});
        row("the text to search for is empty", 2, "search", {" "});
    }

    void mistakesAreNamed() {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, message);
        const Outcome outcome = cli(arguments);
        QVERIFY2(outcome.err.contains(message.toUtf8()), outcome.err.constData());
        QCOMPARE(outcome.status, status);
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "history.moc"
