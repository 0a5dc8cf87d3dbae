/// bench_spirv: the time of stepping through `-O` on a large shader, against spirv-opt's own.
#include "probes.h"
#include "support/spirv_fixture.h"

#include <QCoreApplication>

using namespace irscope::test;
using namespace irscope::workbench;

namespace {

/// A material shader with this many layers, each with a loop, a branch and calls of shared helpers.
QByteArray layeredShader(int layers) {
    QString text = R"(#version 450
struct Surface { vec3 colour; vec3 normal; float roughness; };
layout(binding = 0) uniform Lights { vec4 position[8]; vec4 colour[8]; int count; } lights;
layout(binding = 1) uniform sampler2DArray maps;
layout(location = 0) in vec3 point;
layout(location = 0) out vec4 result;
float specular(Surface s, vec3 l) {
    float a = s.roughness * s.roughness, d = dot(s.normal, normalize(l - point));
    if (d < 0) return 0;
    return a / (3.14 * pow(d * d * (a - 1) + 1, 2));
}
Surface fetch(vec3 at) { vec4 t = texture(maps, at); return Surface(t.rgb, normalize(t.gba), t.a); }
)";
    QString calls;
    for (int i = 0; i < layers; ++i) {
        text += QStringLiteral(R"(vec3 layer%1(vec3 below) {
    Surface s = fetch(vec3(point.xy * %1.5, %1));
    vec3 sum = vec3(0);
    for (int i = 0; i < lights.count; ++i)
        sum += lights.colour[i].rgb * (s.colour + specular(s, lights.position[i].xyz));
    if (s.roughness > 0.%1) sum = mix(below, sum, s.roughness);
    return sum;
}
)")
                    .arg(i);
        calls += QStringLiteral("    c = layer%1(c);\n").arg(i);
    }
    return (text + "void main() {\n    vec3 c = vec3(0);\n" + calls + "    result = vec4(c, 1);\n}\n")
        .toUtf8();
}

} // namespace

int main(int argc, char **argv) {
    const QCoreApplication application(argc, argv);
    for (const int layers : {50, 200}) {
        const QByteArray binary = binaryOf(writeScratch("layers.frag", layeredShader(layers)));
        const QString path = writeScratch("layers.spv", binary);
        std::vector<double> ratios;
        for (int round = 0; round < 5; ++round) {
            const double peer = millisecondsOf([&] { spirvOpt(binary, {"-O"}); });
            QJsonObject steps;
            ratios.push_back(millisecondsOf([&] { steps = cliJson({"steps", path}); }) / peer);
            if (!steps["error"].isNull() || steps["steps"].toArray().isEmpty())
                qFatal("the run fails");
        }
        if (exported({path}) != spirvOpt(binary, {"-O"}))
            qFatal("the export is not spirv-opt's");
        report(QStringLiteral("Steps of -O on %1 KiB").arg(binary.size() / 1024), median(ratios),
               "x spirv-opt", 4);
    }
    return anyTargetMissed();
}
