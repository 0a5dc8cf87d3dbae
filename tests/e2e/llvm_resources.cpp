/// The resources of LLVM IR: kernels on their way to Vulkan, and the call graph of CPU code.
#include "support/resources_fixture.h"

#include <QRectF>
#include <QTest>
#include <QXmlStreamReader>

using namespace irscope::test;

namespace {

constexpr auto rewrite = "--passes=function(sroa),map-resources,direct-resource-access,deadargelim";

constexpr auto cpuCode = R"(
@count = global i32 0
@table = constant [4 x i32] zeroinitializer
@copy = global [4 x i32] zeroinitializer
@slot = global ptr null
@lock = global i32 0
@idle = global { i8, i64 } zeroinitializer
@text = private unnamed_addr constant [2 x i8] c"a\00"
declare void @puts(ptr)
define i32 @look(i64 %i) {
  %at = getelementptr [4 x i32], ptr @table, i64 0, i64 %i
  %value = load i32, ptr %at
  store i32 %value, ptr getelementptr (i8, ptr @copy, i64 4)
  ret i32 %value
}
define void @main() {
  %value = tail call i32 @look(i64 1)
  store ptr @count, ptr @slot
  %old = atomicrmw add ptr @lock, i32 1 monotonic
  call void @llvm.memcpy.p0.p0.i64(ptr @copy, ptr @table, i64 16, i1 false)
  call void @puts(ptr @text)
  ret void
})";

constexpr auto collidesUntilFolded = R"(
@a = private unnamed_addr constant [2 x i8] c"a\00"
@b = private unnamed_addr constant [2 x i8] c"b\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %a = call target("spirv.VulkanBuffer", [0 x {i8, i32}], 12, 1) @llvm.spv.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr @a)
  %b = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr @b)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x {i8, i32}], 12, 1) %a, i32 0)
  store i8 1, ptr addrspace(11) %p
  ret void
})";

QRectF boxOf(const QJsonValue &object) {
    return {object["x"].toDouble(), object["y"].toDouble(), object["width"].toDouble(),
            object["height"].toDouble()};
}

} // namespace

class LlvmResources : public QObject {
    Q_OBJECT

    const QString example_ = source("resources/examples/shared-buffer.cl");

private slots:
    void aKernelsArgumentsAreItsBuffers() {
        const Resources graph({example_, "--passes="});
        QCOMPARE(graph.bindings(), QStringList({"filter.gain", "filter.out", "filter.signal"}));
        QCOMPARE(graph.resource("filter.signal")["access"].toArray(), QJsonArray{"read"});
        QCOMPARE(graph.resource("filter.out")["access"].toArray(), QJsonArray{"write"});
    }

    void mappingBindsTheSameBuffers() {
        const Resources graph(
            {example_, rewrite, "--diff", "--step", stepOf("map-resources", {example_, rewrite})});
        QCOMPARE(graph.bindings(), QStringList({"filter.gain 0,1", "filter.out 0,2", "filter.signal 0,0"}));
        QCOMPARE(graph.changes(),
                 QStringList({"bound filter.gain", "bound filter.out", "bound filter.signal"}));
        QCOMPARE(graph.warnings(), QStringList());
    }

    void theOldPathFadesAndTheDirectEdgeAppears() {
        const Resources graph(
            {example_, rewrite, "--diff", "--step", stepOf("direct-resource-access", {example_, rewrite})});
        QCOMPARE(graph.edges("removed"), QStringList({"blur > blur(data)", "blur(data) > filter.signal",
                                                      "pair > pair(data): read", "pair(data) > blur(data)"}));
        QCOMPARE(graph.edges("added"), QStringList({"blur > filter.signal", "pair > filter.signal: read"}));
        QCOMPARE(graph.edges("same").filter("first(data) >"),
                 QStringList({"first(data) > filter.gain", "first(data) > filter.signal"}));
    }

    void smoothsBufferTravelsDownItsHelpers() {
        const QStringList run{caseFile("kernels.cl"), rewrite, "--function=smooth"};
        const Resources before(run + QStringList{"--step", stepOf("map-resources", run)});
        for (const char *edge : {"read_clamped(data) > pair_mean(data)",
                                 "pair_mean(data) > window_mean(data)", "window_mean(data) > smooth.signal"})
            QVERIFY2(before.edges().contains(edge), edge);
        const Resources after(run + QStringList{"--diff", "--step", stepOf("direct-resource-access", run)});
        QCOMPARE(after.edges("added"),
                 QStringList({"pair_mean > smooth.signal", "read_clamped(data) > smooth.signal",
                              "window_mean > smooth.signal"}));
        QCOMPARE(after.edges("same").filter("read_clamped(data) >"),
                 QStringList({"read_clamped(data) > shifted_difference.left",
                              "read_clamped(data) > shifted_difference.right"}));
        QCOMPARE(after.edges().filter("saxpy"), QStringList());
    }

    void kernelsThatEachStartAtBindingZeroDoNotCollide() {
        const Resources graph({caseFile("kernels.cl"), rewrite});
        QCOMPARE(graph.bindings().filter(" 0,0").size(), 10);
        QCOMPARE(graph.warnings(), QStringList());
        QCOMPARE(graph.resource("histogram.bins")["access"].toArray(), QJsonArray{"atomic"});
        QCOMPARE(graph.resource("reduce_sum.partial")["kind"].toString(), "workgroup memory");
        QCOMPARE(graph.resource("saxpy.arguments")["members"][1]["offset"].toInt(), 4);
    }

    void aDeadFetchCollidesAndThenIsRemoved() {
        const QString file = writeScratch("fetch.ll", collidesUntilFolded);
        const Resources before({file, "--passes=dce", "--step=0"});
        QCOMPARE(before.warnings(), QStringList{"collision 1,2 at 0"});
        QCOMPARE(before.resource("a")["members"][1]["offset"].toInt(), 4);
        const Resources after({file, "--passes=dce"});
        QCOMPARE(after.warnings(), QStringList{"removed 1,2 at 1"});
        QCOMPARE(after.bindings(), QStringList{"a 1,2"});
    }

    void cpuCodeIsACallGraphWithGlobals() {
        const Resources graph({writeScratch("cpu.ll", cpuCode), "--passes="});
        QCOMPARE(graph.bindings(), QStringList({"copy", "count", "idle", "lock", "slot", "table"}));
        QCOMPARE(graph.edges(), QStringList({"look > copy: write", "look > table: read", "main > copy: write",
                                             "main > count: address", "main > lock: atomic", "main > look",
                                             "main > puts", "main > slot: write", "main > table: read"}));
    }

    /// The front end reads CPU code from its text. For a GPU the worker asks LLVM, which is the judge.
    void textAndAnalysisAgreeOnAccesses() {
        const Resources read({writeScratch("cpu.ll", cpuCode), "--passes=inline"});
        const Resources analysed(
            {writeScratch("gpu.ll", QByteArray("target triple = \"spirv64\"") + cpuCode), "--passes=inline"});
        QCOMPARE(read.edges().filter(": "), analysed.edges().filter(": "));
    }

    void aLargeModuleShowsANeighbourhood() {
        QByteArray code = "define void @leaf() { ret void }\n";
        for (int i = 0; i < 500; ++i)
            code += "define void @f" + QByteArray::number(i) + "() {\n call void @leaf()\n ret void\n}\n";
        const QString file = writeScratch("large.ll", code);
        QCOMPARE(Resources({file, "--passes=", "--function=f7"}).edges(), QStringList{"f7 > leaf"});
        const Resources crowded({file, "--passes="});
        QCOMPARE(crowded.json["focus"].toString(), "leaf");
        QCOMPARE(crowded.edges().size() + crowded.json["omitted"].toInt(), 500);
    }

    void setsFrameTheirResourcesAndNothingOverlaps() {
        const Resources graph({caseFile("light.frag"), "--diff"});
        const QJsonArray nodes = graph.json["nodes"].toArray();
        QCOMPARE(graph.json["sets"].toArray().size(), 2);
        for (const QJsonValue node : nodes) {
            for (const QJsonValue other : nodes)
                QVERIFY(node == other || !boxOf(node).intersects(boxOf(other)));
            const int set = node["name"] == "unusedShadow"
                                ? 1
                                : graph.resource(node["name"].toString()).value("set").toInt(-1);
            for (const QJsonValue frame : graph.json["sets"].toArray())
                QCOMPARE(boxOf(frame).contains(boxOf(node)), frame["set"].toInt() == set);
        }
    }

    void namesStayPlainTextInEveryFormat() {
        const QString name = "<b>&amp;\"\\N";
        const QString file = writeScratch("names.ll", "@\"<b>&amp;\\22\\5CN\" = global i32 0");
        const auto write = [&](const char *format) {
            return cli({"graph", file, "--kind=resources", "--format", format}).out;
        };
        const auto textsOf = [](const QByteArray &svg) {
            QStringList texts;
            for (QXmlStreamReader reader(svg); !reader.atEnd();)
                if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
                    texts << reader.readElementText();
            return texts;
        };
        QCOMPARE(Resources({file}).bindings(), QStringList{name});
        QVERIFY(textsOf(write("svg")).contains(name));
        QVERIFY(textsOf(run("dot", {"-Tsvg"}, write("dot")).out).contains(name));
        QVERIFY(write("png").startsWith("\x89PNG"));
    }

    void anEmptyModuleHasAnEmptyGraph() {
        const Resources graph({writeScratch("empty.ll", "source_filename = \"empty\"\n"), "--diff"});
        QCOMPARE(graph.json["nodes"], QJsonValue(QJsonArray()));
    }
};

QTEST_GUILESS_MAIN(LlvmResources)
#include "llvm_resources.moc"
