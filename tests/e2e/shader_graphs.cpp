/// The graphs of GPU code: descriptor types, members, device addresses, pipelines, DXIL, CUDA and divergence.
#include "random_shaders.h"
#include "support/resources_fixture.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace irscope::test;

namespace {

QString placeOf(const QJsonObject &resource, int count) {
    return QStringLiteral(" %1,%2 x%3")
        .arg(resource["set"].toInt(-1))
        .arg(resource["binding"].toInt(-1))
        .arg(count);
}

/// Prints spirv-cross's members as irscope's JSON has them.
QString membersByCross(const QJsonObject &types, const QString &type) {
    QString text;
    for (const auto &element : types[type]["members"].toArray()) {
        const QJsonObject member = element.toObject();
        const QString own = member["type"].toString();
        text += QStringLiteral(" %1%2 %3@%4{%5}")
                    .arg(types[own]["name"].toString(own), member.contains("array") ? "[2]" : "",
                         member["name"].toString(), QString::number(member["offset"].toInt()),
                         membersByCross(types, own));
    }
    return text;
}

QStringList bySpirvCross(const QByteArray &binary) {
    const QJsonObject json =
        QJsonDocument::fromJson(khronos("spirv-cross", {"-", "--reflect"}, binary)).object();
    const QMap<QString, QString> descriptorTypes{{"ubos", "uniform_buffer"},
                                                 {"ssbos", "storage_buffer"},
                                                 {"textures", "combined_image_sampler"},
                                                 {"images", "storage_image"},
                                                 {"separate_images", "sampled_image"},
                                                 {"separate_samplers", "sampler"},
                                                 {"subpass_inputs", "input_attachment"},
                                                 {"acceleration_structures", "acceleration_structure"},
                                                 {"push_constants", ""}};
    const QJsonObject types = json["types"].toObject();
    QStringList found;
    for (const QString &key : descriptorTypes.keys())
        for (const auto &element : json[key].toArray()) {
            const QJsonObject one = element.toObject();
            // spirv-cross lists texel buffers with the images, and has older names for two types.
            QString type = one["type"].toString().replace("StructureNV", "StructureEXT");
            if (key == "separate_images")
                type.replace("samplerBuffer", "textureBuffer");
            const QString descriptor = !type.endsWith("Buffer") ? descriptorTypes[key]
                                       : key == "images"        ? "storage_texel_buffer"
                                                                : "uniform_texel_buffer";
            int count = 1;
            for (const auto &length : one["array"].toArray())
                count *= length.toInt();
            found << descriptor + ' ' + types[type]["name"].toString(type) + placeOf(one, count) +
                         membersByCross(types, type);
        }
    found.sort();
    return found;
}

QString membersOf(const QJsonValue &owner) {
    QString text;
    for (const auto &element : owner["members"].toArray()) {
        const QJsonValue member = element;
        text += QStringLiteral(" %1 %2@%3{%4}")
                    .arg(member["type"].toString(), member["name"].toString(),
                         QString::number(member["offset"].toInt()), membersOf(member));
    }
    return text;
}

/// Returns the innermost members that are used, each as "resource.member.member".
QStringList usedMembersOf(const QJsonValue &list, const QString &prefix = {}) {
    QStringList used;
    for (const auto &element : list.toArray()) {
        const QJsonObject one = element.toObject();
        const QString path = prefix + one["name"].toString();
        if (one["used"].toBool() && !one.contains("members"))
            used << path;
        used << usedMembersOf(one["members"], path + '.');
    }
    used.sort();
    return used;
}

QStringList messagesOf(const Resources &graph) {
    return strings(graph.json["warnings"], "message");
}

QStringList divergentBlocksOf(const QStringList &arguments) {
    QStringList names;
    for (const auto &node : cliJson(QStringList{"graph"} + arguments).value("nodes").toArray())
        if (node.toObject()["divergent"].toBool())
            names << node.toObject()["name"].toString();
    names.sort();
    return names;
}

} // namespace

class ShaderGraphs : public QObject {
    Q_OBJECT

private slots:
    void generatedShadersAgreeWithSpirvCross_data() {
        QTest::addColumn<QString>("stage");
        QTest::addColumn<unsigned>("seed");
        const int rounds = std::max(qEnvironmentVariableIntValue("IRSCOPE_FUZZ_ROUNDS"), 2);
        unsigned seed = 0;
        for (int round = 0; round < rounds; ++round)
            for (const QString &stage : shaderStages()) {
                ++seed;
                QTest::addRow("%s %u", qPrintable(stage), seed) << stage << seed;
            }
    }

    void generatedShadersAgreeWithSpirvCross() {
        QFETCH(QString, stage);
        QFETCH(unsigned, seed);
        RandomShader shader = randomShader(stage, seed);
        const QByteArray binary = binaryOf(writeScratch("random." + stage, shader.text));
        const Resources graph({writeScratch("random.spv", binary), "--passes=--scalar-block-layout"});
        QStringList ours;
        for (const auto &element : graph.json["resources"].toArray()) {
            const QJsonObject one = element.toObject();
            ours << one["descriptor_type"].toString() + ' ' + one["type"].toString() +
                        placeOf(one, one["count"].toInt()) + membersOf(one);
        }
        ours.sort();
        QCOMPARE(ours, bySpirvCross(binary));
        shader.usedMembers.sort();
        QCOMPARE(usedMembersOf(graph.json["resources"]), shader.usedMembers);
        QCOMPARE(graph.warnings(), QStringList());
    }

    void imagesHaveTheirDescriptorTypes() {
        QCOMPARE(strings(Resources({caseFile("descriptor-kinds.frag")}).json["resources"], "descriptor_type"),
                 QStringList({"combined_image_sampler", "sampled_image", "storage_image", "input_attachment",
                              "sampler"}));
    }

    void aStructThatIsTakenApartUsesOnlyThoseParts() {
        const QString path = writeScratch(
            "copy.frag", "#version 450\nstruct L { float a, b; };\n"
                         "layout(binding = 0) uniform U { L l; float c; } u;\n"
                         "layout(location = 0) out float o;\nvoid main() { L l = u.l; o = l.b; }\n");
        QCOMPARE(usedMembersOf(Resources({path, "--step=0"}).json["resources"]),
                 QStringList({"u.l.a", "u.l.b"}));
        QCOMPARE(usedMembersOf(Resources({path}).json["resources"]), QStringList{"u.l.b"});
    }

    void accessesThroughDeviceAddressesShow() {
        for (const char *step : {"--step=0", "--passes=-O"}) {
            QCOMPARE(Resources({caseFile("device-address.comp"), step}).edges(),
                     QStringList({"arguments > Cells", "main > Cells: write", "main > arguments: read"}));
            const Resources bindless({caseFile("bindless.frag"), step});
            QCOMPARE(bindless.resource("Feedback")["access"].toArray(), QJsonArray{"atomic"});
            QCOMPARE(bindless.resource("Materials")["kind"].toString(), "device address");
            QCOMPARE(usedMembersOf(bindless.json["resources"]),
                     QStringList({"Feedback.hits", "Materials.all.albedo", "Materials.all.sky",
                                  "draw.feedback", "draw.materials"}));
            QCOMPARE(bindless.warnings(), QStringList());
        }
    }

    void collisionsFollowVulkansRule_data() {
        QTest::addColumn<QString>("declarations");
        QTest::addColumn<QString>("version");
        QTest::addColumn<bool>("collides");
        const auto row = [](const char *a, const char *b, const char *version, bool collides) {
            QTest::addRow("%s, %s, %s", a, b, version)
                << QStringLiteral("layout(binding = 0) %1;\nlayout(binding = 0) %2;\n").arg(a, b) << version
                << collides;
        };
        row("uniform texture2D t", "uniform sampler s", "1.3", false);
        row("uniform sampler2D c", "uniform texture2D t", "1.3", false);
        row("uniform texture2D t", "uniform texture3D u", "1.3", true);
        row("uniform sampler2D c", "uniform U { int x; }", "1.3", true);
        row("uniform sampler2D t[64]", "uniform samplerCube u[64]", "1.3", false);
        row("readonly buffer A { float a[]; }", "readonly buffer B { vec4 b[]; }", "1.3", false);
        row("buffer A { float a[]; }", "readonly buffer B { vec4 b[]; }", "1.3", true);
        // Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
        row("uniform sampler2D c", "uniform U { int x; }", "1.1", false);
    }

    void collisionsFollowVulkansRule() {
        QFETCH(QString, declarations);
        QFETCH(QString, version);
        const QString path =
            writeScratch("share.frag", ("#version 450\n" + declarations + "void main() {}\n").toUtf8());
        QTEST(!Resources({path, "--passes=", "--vulkan-version", version}).warnings().isEmpty(), "collides");
        QCOMPARE(Resources({caseFile("shared-binding.frag")}).warnings(), QStringList());
    }

    void stagesShareTheirResources() {
        const Resources graph({caseFile("scene.vert"), "--shader", caseFile("scene.frag")});
        QCOMPARE(graph.bindings(), QStringList({"albedo 0,1", "draw", "draw", "scene 0,0"}));
        QCOMPARE(graph.edges().filter("scene").size(), 2);
        QCOMPARE(usedMembersOf(graph.json["resources"]).filter("scene"),
                 QStringList({"scene.lights.direction", "scene.view"}));
        QCOMPARE(graph.warnings(), QStringList());
        QCOMPARE(Resources({caseFile("trace.rgen"), "--shader", caseFile("trace.rchit")}).warnings(),
                 QStringList());
        QCOMPARE(
            Resources({caseFile("two-stages.hlsl"), "--compiler=glslangValidator", "--step=0"}).warnings(),
            QStringList());
    }

    void stagesThatDisagreeAreWarnedOf_data() {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        QTest::addColumn<QString>("message");
        const auto row = [](const QByteArray &from, const QByteArray &to, const QString &message) {
            QTest::newRow(to.constData()) << from << to << message;
        };
        row("location = 0) in vec3", "location = 5) in vec3",
            "the fragment stage has the input vec3 normal at location 5, but the vertex stage has no output "
            "there");
        row("layout(location = 0) in vec3 normal;", "layout(location = 0) flat in ivec3 normal;",
            "the fragment stage has the input ivec3 normal at location 0, but the vertex stage has vec3 "
            "normal "
            "there");
        row("in mat2 frame", "in mat3x2 frame",
            "the fragment stage has the input mat3x2 frame at location 3, but the vertex stage has no output "
            "there");
        row("{ mat4 view; Light", "{ mat4 view; float time; Light",
            "the stages disagree about set 0, binding 0: the vertex stage has vec3 lights.direction at "
            "offset 64, "
            "and the fragment stage has float time at offset 64");
        row("layout(offset = 64) float", "float",
            "the stages disagree about their push constants: the vertex stage has mat4 model at offset 0 "
            "(columns of 16 bytes), and the fragment stage has float alpha at offset 0");
        row("layout(offset = 64) float alpha;", "layout(offset = 64) mat4 model; float alpha;", "");
        row("lights[2]; vec4 fog;", "lights[2]; float gap; layout(offset = 100) int fog;",
            "the stages disagree about set 0, binding 0: the vertex stage has vec4 fog at offset 96, and the "
            "fragment stage has float gap at offset 96");
        row("float power; }", "float power, range; }",
            "the stages disagree about set 0, binding 0: the vertex stage has Light[2] lights at offset 64 "
            "(stride 16), and the fragment stage has Light[2] lights at offset 64 (stride 32)");
        row("{ mat4 view;", "{ layout(row_major) mat4 view;",
            "the stages disagree about set 0, binding 0: the vertex stage has mat4 view at offset 0 (columns "
            "of 16 bytes), and the fragment stage has mat4 view at offset 0 (rows of 16 bytes)");
        row("lights[2]; vec4 fog;", "lights[2];", "");
        row("uniform Scene", "readonly buffer Scene",
            "the stages disagree about set 0, binding 0: the vertex stage has uniform buffer, and the "
            "fragment stage has storage buffer");
    }

    void stagesThatDisagreeAreWarnedOf() {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        QFETCH(QString, message);
        const QString fragment =
            writeScratch("wrong.frag", readFile(caseFile("scene.frag")).replace(from, to));
        const Resources graph({caseFile("scene.vert"), "--shader", fragment});
        QCOMPARE(messagesOf(graph).join('\n'), message);
        QCOMPARE(graph.warnings().filter(" at 0"), graph.warnings());
    }

    void arraysPerVertexMatchPlainOutputs() {
        const QByteArray head = "#version 450\n";
        const QStringList arguments = {
            writeScratch("a.vert",
                         head + "layout(location = 0) out Block { vec2 a; dvec3 b; } v; void main() {}"),
            "--shader",
            writeScratch(
                "a.tesc",
                head + "layout(vertices = 3) out; layout(location = 0) in Block { vec2 a; dvec3 b; } v[];\n"
                       "layout(location = 0) out vec4 c[]; layout(location = 1) patch out float p; void "
                       "main() {}"),
            "--passes=", "--shader"};
        const QByteArray evaluation = head + "layout(triangles) in; layout(location = 0) in vec3 c[];\n"
                                             "layout(location = 1) patch in float p; void main() {}";
        QCOMPARE(Resources(arguments + QStringList{writeScratch("a.tese", evaluation)}).warnings(),
                 QStringList());
        QCOMPARE(Resources(arguments +
                           QStringList{writeScratch(
                               "a.tese", QByteArray(evaluation).replace("patch in float p", "in float p[]"))})
                     .warnings(),
                 QStringList{"interface at 0"});
    }

    void dxilHandlesAreResources() {
        const Resources graph({caseFile("dxil-resources.ll")});
        QCOMPARE(graph.bindings(), QStringList({"In 2,1", "Out 0,0"}));
        QCOMPARE(graph.edges(), QStringList({"main > In: read", "main > Out: write"}));
        const Resources lowered({caseFile("dxil-lowered.ll"), "--passes="});
        QCOMPARE(lowered.edges(), QStringList({"main > Source: read", "main > Target: write"}));
        QCOMPARE(strings(lowered.json["resources"], "register_class"), QStringList({"t", "u"}));
        const QByteArray together =
            readFile(caseFile("dxil-resources.ll")).replace("i32 2, i32 1, i32 1", "i32 0, i32 0, i32 1");
        QCOMPARE(Resources({writeScratch("same.ll", together)}).warnings(), QStringList());
        const QByteArray overlapping = readFile(caseFile("dxil-resources.ll"))
                                           .replace("float, 0, 0", "float, 1, 0")
                                           .replace("i32 2, i32 1, i32 1", "i32 0, i32 1, i32 4")
                                           .replace("i32 0, i32 0, i32 1", "i32 0, i32 0, i32 3");
        QCOMPARE(Resources({writeScratch("ranges.ll", overlapping)}).warnings(),
                 QStringList{"collision 0,1 at 0"});
    }

    void cudaAndHipHaveSharedAndConstantMemory() {
        for (const char *name : {"reduce.cu", "reduce.hip"})
            for (const char *step : {"--step=0", "--passes=default<O2>"}) {
                const Resources graph({writeScratch(name, readFile(caseFile("reduce.cu"))), step,
                                       "--cflag=-nogpuinc", "--target=native"});
                QStringList found;
                for (const auto &element : graph.json["resources"].toArray()) {
                    const QJsonObject one = element.toObject();
                    found << one["name"].toString() + ": " + one["kind"].toString() + ", " +
                                 strings(one["access"]).join(' ');
                }
                found.sort();
                QCOMPARE(found, QStringList({"_ZZ6reducePKfPfiE4tile: workgroup memory, read write",
                                             "blocksDone: global, atomic", "filter: constant memory, read",
                                             "reduce.in: storage buffer, read",
                                             "reduce.out: storage buffer, write"}));
                QCOMPARE(usedMembersOf(graph.json["resources"]), QStringList{"filter.0"});
            }
    }

    void aKernelsStructArgumentHoldsBuffers() {
        const QByteArray text =
            "struct P { const float *in; float *out; };\nstruct T { float a, many[4], b; };\n__constant__ T "
            "table[2];\n"
            "__global__ void k(P p, int i) { p.out[i] = p.in[i] * table[i].many[i] + table[1].a; }\n";
        for (const char *name : {"struct.cu", "struct.hip"})
            for (const char *step : {"--step=0", "--passes=default<O2>"}) {
                const Resources graph({writeScratch(name, text), step, "--cflag=-nogpuinc"});
                QCOMPARE(graph.edges().filter(QRegularExpression(R"(\+0: read$|\+8: write$)")).size(), 2);
                QCOMPARE(usedMembersOf(graph.json["resources"]), QStringList({"table.0", "table.1"}));
            }
    }

    void aPointerInAFieldIsFollowedUntilItIsReplaced() {
        const QString path = writeScratch(
            "field.c", "#include <stdlib.h>\nstruct S { int n; void *p; };\n"
                       "void f(void) { struct S s; s.p = malloc(100); s.p = malloc(200); free(s.p); }\n");
        QStringList frees;
        for (const auto &element :
             cliJson({"graph", path, "--kind=memory", "--step=0"}).value("allocations").toArray())
            if (const QJsonObject buffer = element.toObject(); buffer["placement"] == "heap")
                frees << QStringLiteral("%1: %2")
                             .arg(buffer["bytes"].toInt())
                             .arg(buffer["ends"].toArray().size());
        QCOMPARE(frees, QStringList({"100: 0", "200: 1"}));
    }

    void divergentBranchesAreThoseOfLlvmsAnalysis() {
        for (const char *name : {"reduce.cu", "reduce.hip"}) {
            const QString path = writeScratch(name, readFile(caseFile("reduce.cu")));
            const QString printed =
                run(llvmTool("opt"), {"-passes=print<uniformity>", "-disable-output"}, exported({path}, "ll"))
                    .err;
            QStringList expected;
            for (const QString &block : printed.section("'_Z6reduce", 1).split("\nBLOCK ").sliced(1))
                if (block.section("TERMINATORS", 1).contains("DIVERGENT"))
                    expected << block.section('\n', 0, 0);
            expected.sort();
            QVERIFY(expected.size() >= 2);
            QCOMPARE(divergentBlocksOf({path, "--function=reduce"}), expected);
        }
    }

    void divergenceSpreadsThroughSpirv_data() {
        QTest::addColumn<QByteArray>("code");
        QTest::addColumn<int>("count");
        const auto row = [](const QByteArray &code, int count) {
            QTest::newRow(code.constData()) << code << count;
        };
        row("if (n > 1) v[0] = 1;", 0);
        row("if (gl_WorkGroupID.x > 1) v[0] = 1;", 0);
        row("if (t > 1) v[0] = 1;", 1);
        row("if (v[t] > 1) v[0] = 1;", 1);
        row("if (atomicAdd(v[1], 1) > 1) v[0] = 1;", 1);
        row("if (subgroupAny(t > 1)) v[0] = 1;", 0);
        row("if (subgroupElect()) v[0] = 1;", 1);
        row("uint x = 1; if (t > 1) { v[1] = 1; x = 2; } if (x == n) v[0] = 1;", 2);
        row("if (t > 1) v[1] = 1; if (n > 1) v[0] = 1;", 1);
        row("if (t > 1) for (uint i = 0; i < n; ++i) v[i] = 1;", 1);
        row("uint i = 0; for (; i < n; ++i) { v[i] = 1; if (i == t) break; } if (i > 4) v[0] = 2;", 2);
        row("uint i = 0; for (; i < n; ++i) if (i == t) v[i] = 1; if (i > 4) v[0] = 2;", 1);
        row("uint i = 0; do v[i] = 1; while (++i < t); if (i > 4) v[0] = 2;", 2);
        row("switch (t) { case 1: v[0] = 1; break; default: v[1] = 2; }", 1);
    }

    void divergenceSpreadsThroughSpirv() {
        QFETCH(QByteArray, code);
        QFETCH(int, count);
        const QString path =
            writeScratch("branch.comp", "#version 450\n#extension GL_KHR_shader_subgroup_vote : require\n"
                                        "layout(binding = 0) buffer B { uint n; uint v[]; };\n"
                                        "void main() { uint t = gl_LocalInvocationID.x; " +
                                            code + " }\n");
        for (const char *passes :
             {"--passes=", "--passes=--ssa-rewrite --eliminate-dead-code-aggressive --merge-blocks"})
            QCOMPARE(divergentBlocksOf({path, passes}).size(), count);
    }

    void halidesBuffersHaveNamesAndFrees() {
        const Outcome made = run("/usr/bin/python3",
                                 {caseFile("blur_halide.py"), scratch("serial.ll"), scratch("parallel.ll")});
        QVERIFY2(made.status == 0, made.err);
        for (const char *file : {"serial.ll", "parallel.ll"})
            for (const char *step : {"--step=0", "--passes=default<O2>"}) {
                const QJsonObject chart = cliJson({"graph", scratch(file), "--kind=memory", step});
                QStringList names;
                for (const auto &element : chart["allocations"].toArray())
                    if (const QJsonObject buffer = element.toObject(); buffer["placement"] == "heap") {
                        names << buffer["name"].toString();
                        QVERIFY2(!buffer["ends"].toArray().isEmpty(), QJsonDocument(buffer).toJson());
                    }
                names.removeDuplicates();
                names.sort();
                QCOMPARE(names, QStringList({"blur_x", "blur_y", "sharp"}));
            }
    }
};

QTEST_GUILESS_MAIN(ShaderGraphs)
#include "shader_graphs.moc"
