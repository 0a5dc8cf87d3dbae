/// Each .ll file of tests/cases/inputs does what the comment at its top expects.
#include "support/cli.h"

#include <QFile>
#include <QRegularExpression>
#include <QTest>
#include <QXmlStreamReader>

using namespace irscope::test;

namespace {

/// One file, run with the passes that it names.
class Case {
public:
    explicit Case(const QString &name) : path_(source("tests/cases/inputs/" + name + ".ll")) {
        passes = readFile(path_).split('\n').front().mid(qstrlen("; Passes: "));
    }

    [[nodiscard]] QStringList command(const QString &name, const QStringList &more = {}) const {
        return QStringList{name, path_, "--passes=" + passes} + more;
    }
    [[nodiscard]] QJsonObject json(const QString &name, const QStringList &more = {}) const {
        return cliJson(command(name, more));
    }
    [[nodiscard]] QString text(const QString &function, const QStringList &more = {}) const {
        return cli(command("show", QStringList{"--function", function} + more)).out;
    }

    /// Each step as "pass unit status changed,changed".
    [[nodiscard]] QStringList steps() const {
        QStringList lines;
        for (const QJsonValueConstRef value : json("steps")["steps"].toArray()) {
            const QJsonObject step = value.toObject();
            lines << QStringList{step["pass"].toString(), step["unit"].toString(), step["status"].toString(),
                                 strings(step["changed"]).join(',')}
                         .join(' ')
                         .trimmed();
        }
        return lines;
    }

    /// Each edge as "from->to", sorted.
    [[nodiscard]] QStringList edges(const QString &function, const QStringList &more = {}) const {
        const QJsonObject graph = json("graph", QStringList{"--kind", "cfg", "--function", function} + more);
        const QStringList ids = strings(graph["nodes"], "id");
        const QStringList names = strings(graph["nodes"], "name");
        QStringList pairs;
        for (const QJsonValueConstRef edge : graph["edges"].toArray())
            pairs << names[ids.indexOf(edge.toObject()["from"].toVariant().toString())] + "->" +
                         names[ids.indexOf(edge.toObject()["to"].toVariant().toString())];
        pairs.sort();
        return pairs;
    }

    QString passes;

private:
    QString path_;
};

int count(const QJsonObject &object, const char *key) {
    return int(object[key].toArray().size());
}

} // namespace

class CasesTest : public QObject {
    Q_OBJECT

private slots:
    void graphsHaveTheExpectedSize_data() {
        QTest::addColumn<QString>("function");
        QTest::addColumn<QList<int>>("sizes"); // Blocks and edges before, then after.
        const auto row = [](const char *file, const QString &function, const QList<int> &sizes) {
            QTest::newRow(file) << function << sizes;
        };
        row("awkward-names", "vec<b>::at(\"k\") & größe", {4, 4, 4, 4});
        row("callbr-indirectbr-edges", "hop", {5, 5, 5, 5});
        row("funclet-edges", "guarded", {7, 7, 7, 7});
        row("instcombine-fixpoint-fatal", "parity", {3, 3, 3, 3});
        row("invoke-edges", "two_calls", {5, 5, 4, 4});
        row("irreducible-loop", "clock", {4, 6, 5, 7});
        row("licm-without-memoryssa-fatal", "sum_scaled", {3, 3, 3, 3});
        row("loop-deleted-by-pass", "idle_count", {3, 3, 2, 1});
        row("loop-pass-changes-outside-loop", "fill", {3, 3, 3, 3});
        row("pasted-dump-banner", "halve", {1, 0, 1, 0});
        row("switch-shared-targets", "classify", {4, 9, 4, 8});
        row("typed-pointers", "first_byte", {1, 0, 1, 0});
        row("unnamed-blocks-merged", "relay", {5, 5, 3, 3});
        row("unnamed-values-renumbered", "chain", {4, 4, 4, 4});
        row("unreachable-blocks", "stranded", {6, 6, 4, 4});
    }

    void graphsHaveTheExpectedSize() {
        QFETCH(QString, function);
        QFETCH(QList<int>, sizes);
        const Case input(QTest::currentDataTag());
        for (const char *layout : {"layered", "graphviz"}) {
            const QJsonObject before =
                input.json("graph", {"--function", function, "--layout", layout, "--step", "0"});
            const QJsonObject after = input.json("graph", {"--function", function, "--layout", layout});
            QCOMPARE((QList{count(before, "nodes"), count(before, "edges"), count(after, "nodes"),
                            count(after, "edges")}),
                     sizes);
        }
    }

    void attributeOnlyChange() {
        const Case input("attribute-only-change");
        QCOMPARE(input.steps(), QStringList{"function-attrs peek changed peek"});
        const QJsonObject diff = input.json("diff");
        QCOMPARE(
            count(diff, "added") + count(diff, "removed") + count(diff, "changed") + count(diff, "moved"), 0);
        const QString after = strings(diff["other"], "after").join('\n');
        QVERIFY(after.contains("ptr readonly captures(none) %p"));
        QVERIFY(
            after.contains("mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)"));
    }

    void awkwardNames() {
        const Case input("awkward-names");
        const QString name = "vec<b>::at(\"k\") & größe";
        const QStringList blocks = {"<b>start</b>", "say \"hi\"", "back\\l\\", "出口; &amp; ->"};
        QCOMPARE(input.steps(), (QStringList{"instsimplify " + name + " changed " + name,
                                             "instsimplify with-hyphen unchanged"}));
        QCOMPARE(strings(input.json("diff")["removed"]), QStringList{R"(%"a|b" = add i32 %"in put", 0)"});
        QCOMPARE(count(input.json("diff"), "added"), 0);
        QCOMPARE(strings(input.json("graph", {"--function", name})["order"]), blocks);
        QCOMPARE(strings(input.json("graph", {"--function", "with-hyphen"})["order"]),
                 QStringList{".dotted-label"});

        const auto picture = [&](const char *format) {
            return cli(input.command("graph", {"--function", name, "--format", format})).out;
        };
        for (const QByteArray &svg : {picture("svg"), run("dot", {"-Tsvg"}, picture("dot")).out}) {
            QXmlStreamReader reader(svg);
            QStringList texts;
            while (!reader.atEnd())
                if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
                    texts << reader.readElementText().remove(QRegularExpression(":$"));
            QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
            for (const QString &block : blocks)
                QVERIFY2(texts.join("").contains(block), qPrintable(block));
        }
    }

    void callbrAndIndirectbrEdges() {
        const Case input("callbr-indirectbr-edges");
        QCOMPARE(input.edges("hop"),
                 sorted({"entry->pick", "entry->left", "entry->bail", "pick->left", "pick->right"}));
        QCOMPARE(input.steps(), QStringList{"instsimplify hop unchanged"});
    }

    void flagOnlyChange() {
        const Case input("flag-only-change");
        QCOMPARE(input.steps(), QStringList{"instcombine bump changed bump"});
        const QJsonObject diff = input.json("diff");
        QCOMPARE(strings(diff["changed"], "before"), QStringList{"%r = add i32 %wide, 5"});
        QCOMPARE(strings(diff["changed"], "after"), QStringList{"%r = add nsw i32 %wide, 5"});
        QCOMPARE(count(diff, "added") + count(diff, "removed") + count(diff, "moved") + count(diff, "other"),
                 0);
    }

    void funcletEdges() {
        const Case input("funclet-edges");
        QCOMPARE(input.edges("guarded"),
                 sorted({"entry->fine", "entry->dispatch", "dispatch->on.kind", "dispatch->on.any",
                         "dispatch->sweep", "on.kind->failed", "on.any->failed"}));
        QCOMPARE(input.steps(), QStringList{"instsimplify guarded unchanged"});
    }

    void functionErasedByInliner() {
        const Case input("function-erased-by-inliner");
        QCOMPARE(input.steps(), (QStringList{"inline triple unchanged", "inline caller changed caller,triple",
                                             "inline bystander unchanged"}));
        QCOMPARE(cli(input.command("show", {"--function", "triple", "--step", "2"})).status, 1);
        QVERIFY(input.text("caller").contains("mul i32 %x, 3") && !input.text("caller").contains("call "));
        QCOMPARE(input.text("bystander"), input.text("bystander", {"--step", "0"}));
        QCOMPARE(cli(input.command("show", {"--step", "2"})).out.count("define "), 2);
        QCOMPARE(cli(input.command("show")).out.count("define "), 2);
        QCOMPARE(cli(input.command("show", {"--function", "triple"})).status, 1);
    }

    void instcombineFixpointFatal() {
        Case input("instcombine-fixpoint-fatal");
        QCOMPARE(cli(input.command("steps")).status, 3);
        QVERIFY(input.json("steps")["error"].toString().contains(
            "Instruction Combining on parity did not reach a fixpoint after 1 iterations"));
        for (const char *passes : {"instcombine", "instcombine<max-iterations=1>",
                                   "instcombine<no-verify-fixpoint>", "default<O2>"}) {
            input.passes = passes;
            QCOMPARE(cli(input.command("steps")).status, 0);
        }
    }

    void invokeEdges() {
        const Case input("invoke-edges");
        QCOMPARE(input.edges("two_calls", {"--step", "0"}),
                 sorted({"entry->second", "second->out", "out->really.out", "entry->pad", "second->pad"}));
        const QJsonObject graph = input.json("graph", {"--function", "two_calls"});
        QVERIFY(!strings(graph["order"]).contains("out"));
        QCOMPARE(strings(graph["edges"], "label").count("unwind"), 2);
    }

    void irreducibleLoop() {
        const Case input("irreducible-loop");
        const auto naturalHeaders = [&](const QStringList &more) {
            const QJsonObject graph = input.json("graph", more);
            QStringList names;
            for (const QJsonValueConstRef loop : graph["loops"].toArray())
                if (!loop.toObject()["irreducible"].toBool())
                    names << strings(graph["nodes"],
                                     "name")[strings(graph["nodes"], "id")
                                                 .indexOf(loop.toObject()["header"].toVariant().toString())];
            return names;
        };
        QCOMPARE(naturalHeaders({"--step", "0"}), QStringList());
        QCOMPARE(naturalHeaders({}), QStringList{"irr.guard"});
    }

    void licmWithoutMemorySsaFatal() {
        Case input("licm-without-memoryssa-fatal");
        for (const QString &passes : {input.passes, QString("function(licm)"), QString("loop-rotate,licm")}) {
            input.passes = passes;
            const Outcome outcome = cli(input.command("steps"));
            QCOMPARE(outcome.status, 3);
            QVERIFY(outcome.err.contains("LICM requires MemorySSA (loop-mssa)"));
        }
        for (const char *passes : {"function(loop-mssa(licm))", "licm"}) {
            input.passes = passes;
            QCOMPARE(strings(input.json("diff")["moved"]), QStringList{"%s = load i32, ptr %scale, align 4"});
            QVERIFY(input.text("sum_scaled").contains("entry:\n  %s = load"));
        }
    }

    void loopDeletedByPass() {
        const Case input("loop-deleted-by-pass");
        QCOMPARE(input.steps(),
                 (QStringList{"loop-simplify idle_count unchanged", "lcssa idle_count unchanged",
                              "loop-deletion idle_count changed idle_count"}));
        QVERIFY(strings(input.json("diff", {"--step", "3"})["removed"])
                    .contains("%k.next = add nuw nsw i32 %k, 1"));
        QCOMPARE(input.edges("idle_count"), QStringList{"entry->done"});
    }

    void loopPassChangesOutsideLoop() {
        const Case input("loop-pass-changes-outside-loop");
        const QJsonObject diff = input.json("diff");
        QCOMPARE(strings(diff["moved"]), QStringList{"%area = mul i32 %a, %b"});
        QCOMPARE(
            count(diff, "added") + count(diff, "removed") + count(diff, "changed") + count(diff, "other"), 0);
        const QByteArray text = cli(input.command("diff")).out;
        QVERIFY(text.contains("entry:\n>   %area = mul") && text.contains("<   %area = mul"));
    }

    void optnoneFunctionSkipped() {
        const Case input("optnone-function-skipped");
        QCOMPARE(input.steps(), (QStringList{"mem2reg frozen skipped", "mem2reg thawed changed thawed"}));
        QCOMPARE(strings(input.json("steps")["steps"], "reason").front(), "optnone");
        QVERIFY(cli(input.command("steps")).out.contains("skipped: optnone"));
        QVERIFY(input.text("thawed").contains("entry:\n  ret i32 %x"));
        QVERIFY(input.text("frozen", {"--strip-optnone"}).contains("entry:\n  ret i32 %x"));
    }

    void passCrashes() {
        Case input("pass-crashes");
        QCOMPARE(input.steps(),
                 (QStringList{"instsimplify victim changed victim", "trigger-crash-function victim failed"}));
        const Outcome outcome = cli(input.command("steps"));
        QCOMPARE(outcome.status, 3);
        QVERIFY(outcome.err.contains("trigger-crash-function on victim crashed (SIGABRT)"));
        QVERIFY(input.text("victim", {"--step", "1"}).contains("entry:\n  ret i32 %x"));
        input.passes = "function(instsimplify),trigger-crash-module";
        QCOMPARE(input.steps().back(), "trigger-crash-module [module] failed");
    }

    void pastedDumpBanner() {
        QCOMPARE(strings(Case("pasted-dump-banner").json("diff")["removed"]),
                 QStringList{"%same = add i32 %x, 0"});
    }

    void pastedTwoDumps() {
        const Outcome outcome = cli(Case("pasted-two-dumps").command("steps"));
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.err.contains("--passes changes nothing"));
        const Case input("pasted-two-dumps");
        QCOMPARE(input.steps(), (QStringList{"sroa negate unchanged", "early-cse negate changed negate"}));
        const QJsonObject diff = input.json("diff", {"--step", "2"});
        QCOMPARE(strings(diff["removed"]), QStringList{"%same = mul i32 %x, 1"});
        QCOMPARE(strings(diff["changed"], "after"), QStringList{"%n = sub i32 0, %x"});
    }

    void spirvExportFails_data() {
        QTest::addColumn<QStringList>("words");
        QTest::newRow("spirv64-export-fatal")
            << QStringList{"unable to legalize instruction", "G_READCYCLECOUNTER"};
        QTest::newRow("spirv64-export-invalid")
            << QStringList{"Illegal number of components (5) for TypeVector"};
    }

    void spirvExportFails() {
        QFETCH(QStringList, words);
        const Case input(QTest::currentDataTag());
        QVERIFY(input.steps().front().endsWith(" unchanged"));
        for (const char *name : {"out.spv", "out.spvasm", "out.o", "out.s"}) {
            const Outcome outcome = cli(input.command("export", {"-o", scratch(name)}));
            QCOMPARE(outcome.status, 3);
            for (const QString &word : words)
                QVERIFY2(outcome.err.contains(word.toUtf8()), outcome.err);
            QVERIFY(!QFile::exists(scratch(name)));
        }
    }

    void fourLanesExportValidly() {
        const QByteArray text =
            readFile(source("tests/cases/inputs/spirv64-export-invalid.ll")).replace("<5 x", "<4 x");
        QCOMPARE(cli({"export", "-", "--passes=instsimplify", "-o", scratch("four.spv")}, text).status, 0);
        QCOMPARE(run("spirv-val", {scratch("four.spv")}).status, 0);
    }

    void switchSharedTargets() {
        const Case input("switch-shared-targets");
        QStringList edges = {"entry->done",     "entry->done",     "entry->is.blank",
                             "entry->is.blank", "entry->is.vowel", "entry->is.vowel",
                             "entry->is.vowel", "is.blank->done",  "is.vowel->done"};
        QCOMPARE(input.edges("classify", {"--step", "0"}), edges);
        edges.removeFirst();
        QCOMPARE(input.edges("classify"), edges);
        const QJsonValue merged = input.json("graph", {"--diff"})["edges"];
        QCOMPARE(strings(merged, "status").count("same"), 8);
        QCOMPARE(strings(merged, "label").value(strings(merged, "status").indexOf("removed")), "0");
    }

    void typedPointers() {
        const Case input("typed-pointers");
        QVERIFY(cli(input.command("show", {"--step", "0"})).out.contains("%pair = type { i32, ptr }"));
        QCOMPARE(strings(input.json("diff")["removed"]), QStringList{"%raw = bitcast ptr %fp to ptr"});
        QCOMPARE(strings(input.json("diff")["changed"], "after"),
                 QStringList{"%b = load i8, ptr %fp, align 1"});
    }

    void unnamedBlocksMerged() {
        const Case input("unnamed-blocks-merged");
        QCOMPARE(strings(input.json("graph", {"--step", "0"})["order"]),
                 (QStringList{"1", "2", "3", "4", "5"}));
        QVERIFY(input.text("relay").contains("  call void @ping(i32 1)\n  call void @ping(i32 2)\n"));
        QCOMPARE(strings(input.json("graph", {"--diff"})["nodes"], "status").count("merged"), 2);
    }

    void unnamedFunctions() {
        const Case input("unnamed-functions");
        for (const auto &[name, body] :
             {std::pair("0", "ret i32 11"), {"1", "mul i32"}, {"2", "or i32"}, {"root", "call i32 @2"}})
            QVERIFY(input.text(name, {"--step", "0"}).contains(body));
        QCOMPARE(input.steps(), (QStringList{"globaldce [module] changed 0", "instsimplify 0 unchanged",
                                             "instsimplify 1 changed 1", "instsimplify root unchanged"}));
        QCOMPARE(input.text("1"), "define internal i32 @1(i32 %x) {\n  ret i32 %x\n}\n");
        QVERIFY(input.text("root").contains("call i32 @0(i32 %x)"));
        QCOMPARE(cli(input.command("show")).out.count("define "), 3);
    }

    void unnamedValuesRenumbered() {
        const Case input("unnamed-values-renumbered");
        const QJsonObject diff = input.json("diff");
        QCOMPARE(strings(diff["removed"]), QStringList{"%3 = xor i32 %0, 99"});
        QCOMPARE(count(diff, "added") + count(diff, "changed") + count(diff, "moved") + count(diff, "other"),
                 0);
        QCOMPARE(strings(input.json("graph")["order"]), (QStringList{"2", "6", "9", "12"}));
    }

    void unreachableBlocks() {
        const Case input("unreachable-blocks");
        QVERIFY(input.edges("stranded", {"--step", "0"}).contains("island->island"));
        QCOMPARE(strings(input.json("graph", {"--step", "0"})["loops"], "irreducible").count("false"), 1);
        QCOMPARE(strings(input.json("graph")["order"]), (QStringList{"entry", "head", "tail", "leave"}));
    }
};

QTEST_GUILESS_MAIN(CasesTest)
#include "cases.moc"
