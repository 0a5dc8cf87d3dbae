/// A GPU target's stages in a document: editing them, and following a kernel through them.
#include "pipeline/stages.h"

#include "document/files.h"
#include "pipeline/edit.h"
#include "support/difference.h"
#include "support/spirv_fixture.h"
#include "workspace/options.h"

#include <QTest>

using namespace irscope;
using namespace irscope::test;

class Stages : public QObject {
    Q_OBJECT

    Document document_;

    [[nodiscard]] const Pipeline &pipeline() const { return document_.settings().pipeline; }

    /// The last of that name; one without an id if there is none.
    [[nodiscard]] PassNode node(const std::string &name) const {
        PassNode found;
        forEachNode(pipeline().passes,
                    [&](const PassNode &each) { found = each.name == name ? each : found; });
        return found;
    }

    void edit(const std::function<void(Pipeline &)> &change) {
        document_.edit("edit", [&](Settings &settings) { change(settings.pipeline); });
        document_.wait();
    }

    [[nodiscard]] std::string refusal() const {
        const std::unique_ptr<Run> run = document_.exportAt(lastStep, ExportFormat::Spirv);
        run->wait();
        return run->failure().value_or(Failure{}).message;
    }

private slots:
    void init() {
        qputenv("IRSCOPE_WORKER", built("bin/irscope-worker").toUtf8());
        const Input input = *readInput(
            writeScratch("two.cl", "kernel void first(global int *a) { a[get_global_id(0)] = 1; }\n"
                                   "kernel void second(global int *b) { b[get_global_id(0)] *= 2; }\n"));
        RunOptions options{.passes = "function(early-cse,dce),globaldce"};
        options.settings.target.name = "vulkan";
        options.settings.spirvPasses = "--ccp --strip-debug";
        document_.open(input, settingsFor(input, options));
        document_.start();
        document_.wait();
        QVERIFY(!document_.failure());
    }

    /// The call-graph walk goes on after that step, and still refers to the function that was inlined.
    void anExportAtAnInlinerInTheLoweringIsTheFinalModule() {
        const Input input =
            *readInput(writeScratch("inlined.cl", "static int twice(int x) { return 2 * x; }\n"
                                                  "kernel void k(global int *a) { a[0] = twice(a[1]); }\n"));
        RunOptions options{.passes = "cgscc(inline)"};
        options.settings.target.name = "opencl";
        document_.open(input, settingsFor(input, options));
        document_.start();
        document_.wait();
        edit([&](Pipeline &tree) { moveNode(tree, node("cgscc").id, {NodeId::None, 2}); });
        QCOMPARE(node("cgscc").stage, Stage::Lower);
        constexpr StepIndex inlining{3};
        const Trace &trace = *document_.run()->trace();
        QCOMPARE(trace[trace[inlining].start.pass], "inline");
        QCOMPARE(trace[inlining].status(), StepStatus::Changed);

        const std::unique_ptr<Run> early = document_.exportAt(inlining, ExportFormat::Spirv);
        const std::unique_ptr<Run> last = document_.exportAt(lastStep, ExportFormat::Spirv);
        early->wait();
        last->wait();
        QVERIFY(!early->failure() && !last->failure());
        COMPARE_MODULES(early->exported(), last->exported());
    }

    void theStagesFollowTheTypedPasses() {
        QVERIFY(std::ranges::is_sorted(pipeline().passes, {}, &PassNode::stage));
        QCOMPARE(node("dce").stage, Stage::Optimise);
        QCOMPARE(node("fix-irreducible").stage, Stage::Lower);
        QCOMPARE(node("spirv-backend").stage, Stage::Generate);
        QCOMPARE(node("ccp").stage, Stage::OptimiseSpirv);
        QCOMPARE(currentText(pipeline()), "function(early-cse,dce),globaldce");
    }

    void aKernelKeepsItsIdAcrossTheBackEnd() {
        const Trace &trace = *document_.run()->trace();
        for (const std::string kernel : {"first", "second"}) {
            StepIndex step{1};
            while (trace[trace[step].start.kernel] != kernel)
                step = next(step);
            const ValueId id = *trace.findFunction(kernel, previous(step));
            QCOMPARE(trace.versionAt(id, previous(step))->language, Language::Llvm);
            QCOMPARE(trace.versionAt(id, step)->language, Language::Spirv);
            QCOMPARE(*trace.findFunction(kernel, trace.latest()), id);
        }
        for (const ValueId id : trace.members(trace.latest()))
            QCOMPARE(trace.versionAt(id, trace.latest())->language, Language::Spirv);
    }

    void noMoveTakesAPassWhereItCannotRun() {
        std::vector<InsertPoint> gaps = {{NodeId::None, pipeline().passes.size()}};
        forEachNode(pipeline().passes,
                    [&](const PassNode &each) { gaps.push_back(*insertPointBefore(pipeline(), each.id)); });
        forEachNode(pipeline().passes, [&](const PassNode &each) {
            for (const InsertPoint gap : gaps) {
                Pipeline moved = pipeline();
                moveNode(moved, each.id, gap);
                QVERIFY(std::ranges::is_sorted(moved.passes, {}, &PassNode::stage));
                for (const PassNode &top : moved.passes)
                    forEachNode(top.children, [&](const PassNode &inner) {
                        QVERIFY(inner.stage == top.stage && top.stage <= Stage::Lower);
                    });
                if (!each.isContainer())
                    QCOMPARE(std::max(findNode(moved, each.id)->stage, Stage::Lower),
                             std::max(each.stage, Stage::Lower));
            }
        });
    }

    void aPassCrossesIntoTheLoweringAndBack() {
        const Pipeline before = pipeline();
        for (const char *name : {"globaldce", "dce"}) {
            Pipeline moved = before;
            const NodeId id = node(name).id;
            int nudges = 0;
            for (; findNode(moved, id)->stage == Stage::Optimise && nudges < 5; ++nudges)
                moveNodeByOne(moved, id, +1);
            QCOMPARE(findNode(moved, id)->stage, Stage::Lower);
            QVERIFY(!isUnedited(moved));
            while (nudges-- > 0)
                moveNodeByOne(moved, id, -1);
            QVERIFY2(hasSameStructure(moved, before), name);
        }
    }

    void anAddedPassGoesToItsOwnLanguage() {
        edit([](Pipeline &tree) {
            addPass(tree, {.name = "merge-blocks", .language = Language::Spirv}, {});
            addPass(tree, {.name = "instsimplify", .level = Level::Function},
                    {NodeId::None, tree.passes.size()});
        });
        QCOMPARE(node("merge-blocks").stage, Stage::OptimiseSpirv);
        QCOMPARE(node("instsimplify").stage, Stage::Lower);
        QVERIFY(!document_.failure());
        QCOMPARE(document_.run()->warnings().size(), 1U);
        QVERIFY(refusal().starts_with("nothing is exported: instsimplify runs out of place"));
        edit([&](Pipeline &tree) { moveNode(tree, node("instsimplify").id, {}); });
        QCOMPARE(refusal(), "");
    }

    void eachPartKeepsItsEditsWhenAnotherChanges() {
        edit([&](Pipeline &tree) {
            for (const char *name : {"deadargelim", "ccp"})
                setEnabled(tree, node(name).id, false);
        });
        document_.setPipelineText("function(gvn,adce)");
        document_.wait();
        QVERIFY(!document_.failure() && !node("deadargelim").enabled && !node("ccp").enabled);
        QCOMPARE(node("dce").id, NodeId::None);
        QSet<quint32> ids;
        forEachNode(pipeline().passes, [&](const PassNode &each) {
            QVERIFY(!ids.contains(number(each.id)));
            ids << number(each.id);
        });

        edit([&](Pipeline &tree) { setEnabled(tree, node("gvn").id, false); });
        document_.setTarget("opencl");
        document_.wait();
        QVERIFY(!document_.failure() && !node("gvn").enabled && !node("ccp").enabled);
        QCOMPARE(node("legalize-vulkan").id, NodeId::None);
        document_.setSpirvPasses("--ccp");
        document_.wait();
        QVERIFY(!node("gvn").enabled && node("ccp").enabled);
        document_.setTarget("");
        document_.wait();
        QCOMPARE(pipeline().passes.back().stage, Stage::Optimise);

        document_.undoStack().setIndex(1);
        document_.wait();
        QVERIFY(!document_.failure() && !node("deadargelim").enabled);
    }

    void theDefaultPipelineFollowsTheTarget() {
        document_.setPipelineText("");
        document_.setTarget("opencl");
        QCOMPARE(pipeline().source, "default<O2>");
        document_.setTarget("vulkan");
        QCOMPARE(pipeline().source, "");
    }
};

QTEST_GUILESS_MAIN(Stages)
#include "stages.moc"
