/// The resources of SPIR-V, judged by the case files' headers and by spirv-cross.
#include "support/resources_fixture.h"

#include <QJsonDocument>
#include <QTest>

using namespace irscope::test;

namespace {

/// All the kinds of resource that the case files lack, each used in its own way.
constexpr auto manyKinds = R"(#version 450
layout(local_size_x = 4, local_size_y = 2) in;
layout(set = 2, binding = 0) uniform texture2D picture;
layout(set = 2, binding = 1) uniform sampler nearest;
layout(set = 2, binding = 2, rgba8) uniform writeonly image2DArray canvas;
layout(set = 0, binding = 7, std430) buffer Totals { uint sum; mat3 turn; vec2 rest[]; };
layout(set = 0, binding = 8, std430) buffer Measured { float values[]; } measured;
layout(push_constant) uniform Knobs { float gain; layout(offset = 32) ivec3 corner; } knobs;
shared uint tally;
vec4 look(texture2D from, sampler how) { return textureLod(sampler2D(from, how), vec2(knobs.gain), 0); }
void main() {
    tally = measured.values.length();
    atomicAdd(sum, tally);
    imageStore(canvas, knobs.corner, look(picture, nearest));
})";

constexpr auto twoEntryPoints = R"(; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %one "one"
OpEntryPoint GLCompute %two "two"
OpExecutionMode %one LocalSize 1 1 1
OpExecutionMode %two LocalSize 1 1 1
OpName %a "a"
OpName %b "b"
OpDecorate %Cell Block
OpMemberDecorate %Cell 0 Offset 0
OpDecorate %place DescriptorSet 3
OpDecorate %place Binding 4
%place = OpDecorationGroup
OpGroupDecorate %place %a %b
%void = OpTypeVoid
%fn = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%Cell = OpTypeStruct %u32
%ptr = OpTypePointer StorageBuffer %Cell
%a = OpVariable %ptr StorageBuffer
%b = OpVariable %ptr StorageBuffer
%helper = OpFunction %void None %fn
%l0 = OpLabel
%x = OpLoad %Cell %a
OpReturn
OpFunctionEnd
%one = OpFunction %void None %fn
%l1 = OpLabel
%c = OpFunctionCall %void %helper
OpReturn
OpFunctionEnd
%two = OpFunction %void None %fn
%l2 = OpLabel
%y = OpLoad %Cell %b
; more
OpReturn
OpFunctionEnd
)";

QString summary(const QString &kind, const QJsonObject &resource, int count, const QJsonValue &members) {
    QString text = QStringLiteral("%1 %2,%3 x%4")
                       .arg(kind)
                       .arg(resource["set"].toInt(-1))
                       .arg(resource["binding"].toInt(-1))
                       .arg(count);
    for (const auto &member : members.toArray())
        text += QStringLiteral(" %1@%2")
                    .arg(member.toObject()["name"].toString())
                    .arg(member.toObject()["offset"].toInt(-1));
    return text;
}

QStringList bySpirvCross(const QByteArray &binary) {
    const QJsonObject json =
        QJsonDocument::fromJson(khronos("spirv-cross", {"-", "--reflect"}, binary)).object();
    const QMap<QString, QString> kinds{{"ubos", "uniform buffer"},
                                       {"ssbos", "storage buffer"},
                                       {"textures", "image"},
                                       {"images", "image"},
                                       {"separate_images", "image"},
                                       {"separate_samplers", "sampler"},
                                       {"push_constants", "push constants"}};
    QStringList found;
    for (const QString &key : kinds.keys())
        for (const auto &element : json[key].toArray()) {
            const QJsonObject one = element.toObject();
            found << summary(kinds[key], one, one["array"][0].toInt(1),
                             json["types"][one["type"].toString()]["members"]);
        }
    found.sort();
    return found;
}

} // namespace

class SpirvResources : public QObject {
    Q_OBJECT

private slots:
    void bindingsAreAsTheHeadersSay_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QStringList>("bindings");
        QTest::addColumn<QStringList>("warnings");
        const auto row = [](const QString &file, const QStringList &options, const QStringList &bindings,
                            const QStringList &warnings = {}) {
            QTest::newRow(qPrintable(file + ' ' + options.join(' ')))
                << file << options << bindings << warnings;
        };
        const QString split = "--passes=--descriptor-scalar-replacement";
        row("bindings-collide-after-split", {split, "--step=0"}, {"layers 0,0", "mask 0,1"});
        row("bindings-collide-after-split", {split}, {"layers[0] 0,0", "layers[1] 0,1", "mask 0,1"},
            {"collision 0,1 at 1"});
        row("bindings-used-indirectly", {"--passes=--eliminate-dead-variables"}, {"hits 0,2", "step 1,5"});
        const QString drop = "--passes=--eliminate-dead-variables --eliminate-dead-code-aggressive";
        const QString vanish = "bindings-vanish-when-dead";
        const QStringList all{"never_touched 0,1", "read_and_dropped 1,0", "result 0,0"};
        row(vanish, {drop, "--step=0"}, all);
        row(vanish, {drop, "--step=1"}, all.mid(1), {"removed 0,1 at 1"});
        row(vanish, {drop, "--step=2"}, all.mid(2), {"removed 1,0 at 2"});
        row(vanish, {drop}, all.mid(2), {"removed 0,1 at 1", "removed 1,0 at 2"});
        row(vanish, {"--passes=--preserve-bindings --eliminate-dead-code-aggressive"}, all);
        row(vanish, {"--passes=--preserve-bindings --eliminate-dead-variables"}, all.mid(1),
            {"removed 0,1 at 1"});
        row("descriptor-split-refused", {"--passes="}, {"layers 0,0", "mask 0,1"});
        row("switch-64-bit", {"--passes=--eliminate-dead-branches"}, {"io 0,0"});
        row("terminate-invocation-and-kill", {"--passes=--merge-blocks"}, {});
    }

    void bindingsAreAsTheHeadersSay() {
        QFETCH(QString, file);
        QFETCH(QStringList, options);
        const Resources graph(options << caseFile(file + ".spvasm"));
        QTEST(graph.bindings(), "bindings");
        QTEST(graph.warnings(), "warnings");
    }

    void aSplitIsMarkedAndIsNoRemoval() {
        const Resources graph({caseFile("bindings-collide-after-split.spvasm"),
                               "--passes=--descriptor-scalar-replacement", "--diff"});
        QCOMPARE(graph.changes(), QStringList({"part layers[0]", "part layers[1]", "split layers"}));
        QCOMPARE(graph.edges("removed"), QStringList{"main > layers: read"});
        QCOMPARE(graph.json["warnings"][0]["message"].toString(),
                 "layers[1] and mask share set 0, binding 1 in entry point main");
    }

    void aSplitIsFoundWithoutNames() {
        const Resources graph({caseFile("bindings-collide-after-split.spvasm"),
                               "--passes=--strip-debug --descriptor-scalar-replacement", "--diff",
                               "--step=2"});
        QCOMPARE(graph.changes().filter("part ").size(), 2);
        QCOMPARE(graph.warnings(), QStringList{"collision 0,1 at 2"});
    }

    void aCollisionStandsAndKeepsItsStep() {
        const Resources graph({caseFile("bindings-collide-after-split.spvasm"), "--step=3",
                               "--passes=--descriptor-scalar-replacement --strip-debug --compact-ids"});
        QCOMPARE(graph.warnings(), QStringList{"collision 0,1 at 1"});
    }

    void renumberingIsNotAChange() {
        const Resources graph(
            {caseFile("blur.comp"), "--passes=--strip-debug --compact-ids", "--diff", "--step=2"});
        QCOMPARE(graph.changes(), QStringList());
        QCOMPARE(graph.edges("same"), graph.edges());
    }

    void entryPointsMayShareABinding() {
        const Resources apart({writeScratch("apart.spvasm", twoEntryPoints), "--passes="});
        QCOMPARE(apart.bindings(), QStringList({"a 3,4", "b 3,4"}));
        QCOMPARE(apart.warnings(), QStringList());
        const QByteArray joined =
            QByteArray(twoEntryPoints).replace("; more", "%d = OpFunctionCall %void %helper");
        const Resources together({writeScratch("together.spvasm", joined), "--passes="});
        QCOMPARE(together.warnings(), QStringList{"collision 3,4 at 0"});
        QVERIFY(together.json["warnings"][0]["message"].toString().endsWith("entry point two"));
    }

    void accessesAreFollowedThroughCalls() {
        const Resources graph({caseFile("bindings-used-indirectly.spvasm"), "--passes="});
        QCOMPARE(graph.edges().filter("step"), QStringList{"count_hit > step: read"});
        QCOMPARE(graph.edges().filter("atomic").size(), 1);
        QCOMPARE(graph.resource("hits")["access"].toArray(), QJsonArray{"atomic"});
        QCOMPARE(graph.resource("hits")["kind"].toString(), "image");
        QCOMPARE(graph.resource("step")["kind"].toString(), "uniform buffer");
    }

    void eachKindHasItsTypeAndAccess() {
        const Resources graph({writeScratch("kinds.comp", manyKinds), "--passes="});
        const auto facts = [&](const QString &name) {
            const QJsonObject one = graph.resource(name);
            return one["type"].toString() + ":" + one["access"].toVariant().toStringList().join(',');
        };
        QCOMPARE(facts("picture"), "texture2D:read");
        QCOMPARE(facts("nearest"), "sampler:read");
        QCOMPARE(facts("canvas"), "image2DArray:write");
        QCOMPARE(facts("Totals"), "Totals:atomic");
        QCOMPARE(facts("measured"), "Measured:");
        QCOMPARE(facts("knobs"), "Knobs:read");
        QCOMPARE(facts("tally"), "uint:read,write");
        QVERIFY(QJsonDocument(graph.json).toJson().contains("compute 4x2x1"));
    }

    void bindingsAndOffsetsAgreeWithSpirvCross_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("passes");
        for (const QString &path :
             {caseFile("blur.comp"), caseFile("light.frag"), writeScratch("kinds.comp", manyKinds)})
            for (const char *passes : {"", "-O", "--eliminate-dead-members"})
                QTest::addRow("%s %s", qPrintable(path.section('/', -1)), passes) << path << passes;
    }

    void bindingsAndOffsetsAgreeWithSpirvCross() {
        QFETCH(QString, path);
        QFETCH(QString, passes);
        QStringList ours;
        for (const auto &element : Resources({path, "--passes=" + passes}).json.value("resources").toArray())
            if (const QJsonObject one = element.toObject(); one["kind"] != "workgroup memory")
                ours << summary(one["kind"].toString(), one, one["count"].toInt(), one["members"]);
        ours.sort();
        QVERIFY(ours.size() >= 3);
        QCOMPARE(ours, bySpirvCross(spirvOpt(binaryOf(path), passes.split(' ', Qt::SkipEmptyParts))));
    }

    void aKernelsParametersAreItsBuffers() {
        const QByteArray binary =
            exported({source("resources/examples/shared-buffer.cl"), "--passes=", "--target=opencl"});
        const Resources graph({writeScratch("opencl.spv", binary), "--passes="});
        QCOMPARE(graph.resource("filter.signal")["access"].toArray(), QJsonArray{"read"});
        QCOMPARE(graph.resource("filter.out")["access"].toArray(), QJsonArray{"write"});
    }

    void typesThatContainThemselvesEnd() {
        const QByteArray text = QByteArray(twoEntryPoints)
                                    .replace("%Cell = OpTypeStruct %u32", "%Cell = OpTypeRuntimeArray %Cell")
                                    .replace("; more", "%z = OpAccessChain %ptr %z\nOpStore %z %missing");
        QCOMPARE(Resources({writeScratch("endless.spvasm", text), "--passes=--skip-validation"}).bindings(),
                 QStringList({"a 3,4", "b 3,4"}));
    }
};

QTEST_GUILESS_MAIN(SpirvResources)
#include "spirv_resources.moc"
