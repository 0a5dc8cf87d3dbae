/// The pipeline tree against opt, on real code: as a preset, after edits, and with passes disabled.
#include "document/document.h"
#include "document/files.h"
#include "pipeline/edit.h"
#include "pipeline/text.h"
#include "support/cli.h"
#include "support/difference.h"
#include "toolchain/commands/opt_command.h"

#include <QRandomGenerator>
#include <QTest>

using namespace irscope;
using namespace irscope::test;

namespace {

QByteArray byOpt(const QString &module, const QStringList &options) {
    return run(llvmTool("opt"), QStringList{"-S", module} + options).out;
}

struct Exported {
    QByteArray text;
    Pipeline pipeline;
};

/// With step 0, nothing runs, but the pipeline is opened.
Exported exported(const QString &module, const Pipeline &pipeline, StepIndex step = lastStep) {
    Run run({*readInput(module), {.pipeline = pipeline}, {}, ExportFormat::Text, step}, {});
    Exported result;
    QObject::connect(&run, &Run::pipelineExpanded, [&](const Pipeline &opened) { result.pipeline = opened; });
    run.wait();
    result.text =
        QByteArray::fromStdString(run.failure() ? "failed: " + run.failure()->message : run.exported());
    return result;
}

std::vector<NodeId> nodesOf(const Pipeline &pipeline, const std::string &name = {}) {
    std::vector<NodeId> ids;
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (name.empty() ? !node.isContainer() : node.name == name)
            ids.push_back(node.id);
    });
    return ids;
}

/// Moves a pass to a gap, then drops it beside its old neighbour, as a user would.
void moveAndBack(Pipeline &pipeline, NodeId id, InsertPoint away) {
    const std::vector<NodeId> order = nodesOf(pipeline);
    const auto place = std::ranges::find(order, id);
    moveNode(pipeline, id, away);
    InsertPoint back = *insertPointBefore(pipeline, place == order.begin() ? place[1] : place[-1]);
    back.index += place != order.begin();
    moveNode(pipeline, id, back);
}

} // namespace

class SameAsOptTest : public QObject {
    Q_OBJECT

private slots:
    void presetsGiveWhatOptGives_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("level");
        for (const char *file : {"stb_image.c", "regex.cpp"})
            for (const char *level : {"O1", "O2", "O3", "Os", "Oz"})
                QTest::addRow("%s %s", file, level) << file << level;
        QTest::newRow("shapes.cpp O0") << "shapes.cpp" << "O0";
    }

    void presetsGiveWhatOptGives() {
        QFETCH(QString, file);
        QFETCH(QString, level);
        const QString module = unoptimised(file, {"-" + level});
        const QString preset = "default<" + level + ">";
        const QByteArray expected = byOpt(module, {"-passes=" + preset});
        QVERIFY(expected.contains("define "));
        Exported result = exported(module, {.source = preset.toStdString()});
        COMPARE_MODULES(result.text, expected);

        // These are the passes whose settings have no spelling.
        for (const char *name : {"inline", "always-inline", "loop-unroll-full", "vector-combine", "licm"})
            for (const NodeId id : nodesOf(result.pipeline, name))
                moveAndBack(result.pipeline, id, {});
        QVERIFY(isUnedited(result.pipeline));
        COMPARE_MODULES(exported(module, result.pipeline).text, expected);
    }

    void disablingAPassGivesWhatOptDisableGives_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("level");
        QTest::addColumn<QString>("pass");
        const std::array<const char *, 5> levels = {"O1", "O2", "O3", "Os", "Oz"};
        const std::array<const char *, 5> passes = {"instcombine", "licm", "simple-loop-unswitch", "inline",
                                                    "sroa"};
        for (const char *file : {"stb_image.c", "regex.cpp"})
            for (std::size_t i = 0; i < levels.size(); ++i)
                QTest::addRow("%s %s %s", file, levels[i], passes[i]) << file << levels[i] << passes[i];
    }

    void disablingAPassGivesWhatOptDisableGives() {
        QFETCH(QString, file);
        QFETCH(QString, level);
        QFETCH(QString, pass);
        const QString module = unoptimised(file, {"-" + level});
        const QString passes = "-passes=default<" + level + ">";
        const QByteArray expected = byOpt(module, {passes, "-opt-disable=" + pass});
        QVERIFY(expected.contains("define "));
        COMPARE_MODULES(cli({"show", module, "-" + passes, "--disable", pass}).out, expected);
    }

    void anyPassMovedAnywhereAndBackRestoresTheTree() {
        const Pipeline preset =
            exported(unoptimised("shapes.cpp"), {.source = "default<O3>"}, StepIndex::Input).pipeline;
        const std::vector<NodeId> passes = nodesOf(preset);
        QVERIFY(passes.size() > 100);
        for (const NodeId id : passes) {
            for (const NodeId landmark : passes) {
                Pipeline pipeline = preset;
                moveNode(pipeline, id, *insertPointBefore(pipeline, landmark));
                if (nodesOf(pipeline) == passes)
                    continue; // It has not left its place in the order.
                pipeline = preset;
                moveAndBack(pipeline, id, *insertPointBefore(pipeline, landmark));
                if (!hasSameStructure(pipeline, preset))
                    QFAIL(qPrintable(
                        QStringLiteral("node %1 by way of %2").arg(number(id)).arg(number(landmark))));
            }
            for (const int direction : {-1, 1}) {
                Pipeline pipeline = preset;
                moveNodeByOne(pipeline, id, direction);
                if (!hasSameStructure(pipeline, preset))
                    moveNodeByOne(pipeline, id, -direction);
                QVERIFY2(hasSameStructure(pipeline, preset),
                         qPrintable(QStringLiteral("node %1 nudged by %2").arg(number(id)).arg(direction)));
            }
        }
    }

    void shuffledPipelinesRunAndCopyAsCommandsThatGiveTheSame() {
        const QString module = unoptimised("stb_rect_pack.c");
        const QString typed = "function(sroa,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),"
                              "loop(indvars,loop-deletion,"
                              "loop-unroll-full),gvn,simplifycfg),cgscc(inline,function-attrs,function(early-"
                              "cse)),globalopt,ipsccp";
        const Pipeline opened = exported(module, {.source = typed.toStdString()}, StepIndex::Input).pipeline;
        QRandomGenerator random(7);
        for (int round = 0; round < 25; ++round) {
            Pipeline pipeline = opened;
            for (int edit = 0; edit < 4; ++edit) {
                std::vector<NodeId> all;
                forEachNode(pipeline.passes, [&](const PassNode &node) { all.push_back(node.id); });
                const auto any = [&] { return all[random.bounded(int(all.size()))]; };
                const NodeId moved = any();
                moveNode(pipeline, moved, *insertPointBefore(pipeline, any()));
            }
            const std::vector<NodeId> passes = nodesOf(pipeline);
            setEnabled(pipeline, passes[random.bounded(int(passes.size()))], false);
            const OptCommand command = optCommand(*readInput(module), {.pipeline = pipeline});
            QVERIFY(command.inexact.empty());
            const Outcome byShell = run("sh", {"-c", QString::fromStdString(command.text)});
            QVERIFY2(byShell.status == 0, (command.text + '\n' + byShell.err.toStdString()).c_str());
            COMPARE_MODULES2(exported(module, pipeline).text, byShell.out, command.text.c_str());
        }
    }

    void aCommandBringsTheOwnPassesAndTheirHeader() {
        // The header is named only by a file that this one includes.
        const QString example = writeScratch(
            "indirect.c", "#include \"" + source("resources/examples/image-pipeline.c").toUtf8() + "\"\n");
        const Exported ours = exported(example, {.source = "function(sroa),lower-allocations"});
        const OptCommand command = optCommand(*readInput(example), {.pipeline = ours.pipeline});
        QVERIFY(command.inexact.empty());
        const Outcome byShell = run("sh", {"-c", QString::fromStdString(command.text)});
        QVERIFY2(byShell.status == 0, byShell.err);
        // The first line names the input, which is standard input for opt.
        QCOMPARE(byShell.out.mid(byShell.out.indexOf('\n')), ours.text.mid(ours.text.indexOf('\n')));
    }

    void aCommandSaysWhereItIsNotExact() {
        const QString module = unoptimised("shapes.cpp");
        Settings settings{.pipeline = exported(module, {.source = "default<Oz>"}, StepIndex::Input).pipeline};
        QVERIFY(optCommand(*readInput(module), settings).inexact.empty());
        QVERIFY(optCommand(*readInput(module), settings).text.find("'-passes=default<Oz>'") !=
                std::string::npos);
        disableAll(settings.pipeline, "gvn");
        const std::vector<std::string> reasons = optCommand(*readInput(module), settings).inexact;
        QVERIFY(std::ranges::any_of(reasons, [](const std::string &reason) {
            return reason.find("inline has a setting") != std::string::npos;
        }));
        settings.edits.emplace_back();
        settings.isolation.function = "main";
        QCOMPARE(optCommand(*readInput(module), settings).inexact.size(), reasons.size() + 2);
    }
};

QTEST_GUILESS_MAIN(SameAsOptTest)
#include "same_as_opt.moc"
