/// Edits of the pipeline tree put the right adaptors around a pass.
#include "pipeline/edit.h"

#include "pipeline/text.h"

#include <QTest>

using namespace irscope;

namespace {

Level levelOf(const std::string &name) {
    if (name == "globaldce")
        return Level::Module;
    return name == "inline"                      ? Level::Scc
           : name == "licm" || name == "indvars" ? Level::Loop
                                                 : Level::Function;
}

std::vector<PassNode> nodesOf(const std::vector<PipelineElement> &elements, Level level,
                              std::uint32_t &lastId) {
    std::vector<PassNode> nodes;
    for (const PipelineElement &element : elements) {
        PassNode &node =
            nodes.emplace_back(PassNode{NodeId{++lastId}, element.name, element.parameters, level});
        if (!element.hasList)
            continue;
        node.splitGroup = node.id;
        node.inner = node.name == "cgscc"      ? Level::Scc
                     : node.name == "function" ? Level::Function
                                               : Level::Loop;
        node.children = nodesOf(element.list, node.inner, lastId);
    }
    return nodes;
}

Pipeline treeOf(const QString &text) {
    Pipeline pipeline{.expanded = true};
    pipeline.passes = nodesOf(*parsePipeline(text.toStdString()), Level::Module, pipeline.lastId);
    return pipeline;
}

NodeId idOf(const Pipeline &pipeline, const QString &name) {
    NodeId found{};
    forEachNode(pipeline.passes, [&](const PassNode &node) {
        if (found == NodeId::None && node.name == name.toStdString())
            found = node.id;
    });
    return found;
}

QString textOf(const Pipeline &pipeline) {
    return QString::fromStdString(printPipeline(pipeline.passes));
}

} // namespace

class EditTest : public QObject {
    Q_OBJECT

private slots:
    void anAddedPassIsNested_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("pass");
        QTest::addColumn<QString>("above");
        QTest::addColumn<QString>("after");
        QTest::newRow("same level") << "function(sroa,gvn)" << "dce" << "gvn" << "function(sroa,dce,gvn)";
        QTest::newRow("function in module")
            << "globaldce" << "dce" << "globaldce" << "function(dce),globaldce";
        QTest::newRow("function in SCC")
            << "cgscc(inline)" << "dce" << "inline" << "cgscc(function(dce),inline)";
        QTest::newRow("licm in module")
            << "globaldce" << "licm" << "globaldce" << "function(loop-mssa(licm)),globaldce";
        QTest::newRow("licm in a plain loop") << "function(loop(no-op-loop,indvars))" << "licm" << "indvars"
                                              << "function(loop(no-op-loop),loop-mssa(licm),loop(indvars))";
        QTest::newRow("indvars beside licm") << "function(loop-mssa(licm))" << "indvars" << "licm"
                                             << "function(loop(indvars),loop-mssa(licm))";
        QTest::newRow("module in function")
            << "cgscc(function<eager-inv>(sroa,gvn))" << "globaldce" << "gvn"
            << "cgscc(function<eager-inv>(sroa)),globaldce,cgscc(function<eager-inv>(gvn))";
        QTest::newRow("SCC in function")
            << "function(sroa,gvn)" << "inline" << "gvn" << "function(sroa),cgscc(inline),function(gvn)";
        QTest::newRow("safe parameters")
            << "function(gvn)" << "instcombine" << "gvn" << "function(instcombine<no-verify-fixpoint>,gvn)";
    }

    void anAddedPassIsNested() {
        QFETCH(QString, before);
        QFETCH(QString, pass);
        QFETCH(QString, above);
        QFETCH(QString, after);
        Pipeline pipeline = treeOf(before);
        const NodeId added = addPass(pipeline, {pass.toStdString(), "", levelOf(pass.toStdString())},
                                     *insertPointBefore(pipeline, idOf(pipeline, above)));
        QCOMPARE(textOf(pipeline), after);
        removeNode(pipeline, added);
        QCOMPARE(textOf(pipeline), before);
    }

    void aContainerMovesWithItsPassesButNotIntoItself() {
        Pipeline pipeline = treeOf("globaldce,function(sroa,loop(indvars))");
        const NodeId loop = idOf(pipeline, "loop");
        moveNode(pipeline, idOf(pipeline, "function"), {loop, 0});
        QCOMPARE(textOf(pipeline), "globaldce,function(sroa,loop(indvars))");
        moveNode(pipeline, loop, {});
        QCOMPARE(textOf(pipeline), "function(loop(indvars)),globaldce,function(sroa)");
    }

    void nudgingPassesOneNeighbourAtATime() {
        Pipeline pipeline = treeOf("function(sroa,gvn),globaldce,function(dce)");
        for (const char *expected :
             {"function(gvn,sroa),globaldce,function(dce)",
              "function(gvn),globaldce,function(sroa),function(dce)",
              "function(gvn),globaldce,function(dce,sroa)", "function(gvn),globaldce,function(dce,sroa)"}) {
            moveNodeByOne(pipeline, idOf(pipeline, "sroa"), 1);
            QCOMPARE(textOf(pipeline), expected);
        }
    }

    void anAdaptorWithNothingTickedStillRuns() {
        Pipeline pipeline = treeOf("function(sroa,loop(indvars))");
        QCOMPARE(disableAll(pipeline, "indvars"), 1);
        QCOMPARE(textOf(pipeline), "function(sroa,loop(no-op-loop))");
        setEnabled(pipeline, idOf(pipeline, "function"), false);
        QVERIFY(!willRun(pipeline, idOf(pipeline, "sroa")));
        QCOMPARE(textOf(pipeline), "");
    }
};

QTEST_GUILESS_MAIN(EditTest)
#include "edit.moc"
