#include "random_shaders.h"

#include <QMap>

#include <random>

namespace irscope::test {
namespace {

/// What each stage needs before its `main`.
const QMap<QString, QString> &preambles() {
    static const QString mesh = "#extension GL_EXT_mesh_shader : require\n";
    static const QString ray = "#extension GL_EXT_ray_tracing : require\n";
    static const QMap<QString, QString> all = {
        {"vert", ""},
        {"tesc", "layout(vertices = 3) out;\n"},
        {"tese", "layout(triangles) in;\n"},
        {"geom", "layout(points) in;\nlayout(points, max_vertices = 1) out;\n"},
        {"frag", ""},
        {"comp", ""},
        {"task", mesh},
        {"mesh", mesh + "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"},
        {"rgen", ray},
        {"rint", ray},
        {"rahit", ray},
        {"rchit", ray},
        {"rmiss", ray},
        {"rcall", ray}};
    return all;
}

class Generator {
public:
    Generator(QString stage, unsigned seed) : stage_(std::move(stage)), random_(seed) {}

    RandomShader generate() {
        for (int count = 3 + below(5); count > 0; --count)
            addHandle();
        for (int count = 1 + below(3); count > 0; --count)
            addBlock(below(2) == 0 ? "uniform" : "buffer", nextBinding() + pick({", std140", ", scalar"}));
        if (below(2) == 0)
            addBlock("uniform", "push_constant");
        const QString text = "#version 460\n#extension GL_EXT_scalar_block_layout : require\n" +
                             preambles()[stage_] + declarations_ + "void main() {\n    float sum = 0;\n" +
                             body_ + "}\n";
        return {text.toUtf8(), used_};
    }

private:
    /// A member that is no struct: its path, and an expression that reads a number from it.
    using Leaves = QList<std::pair<QString, QString>>;

    int below(int limit) { return int(random_() % limit); }
    QString pick(const QStringList &choices) { return choices[below(int(choices.size()))]; }
    QString nextName(const char *prefix) { return prefix + QString::number(++names_); }
    QString nextBinding() {
        return QStringLiteral("set = %1, binding = %2").arg(below(3)).arg(binding_ += 1 + below(3));
    }

    void addHandle() {
        QStringList types = {"sampler2D",    "isampler3D", "usamplerCube",    "sampler2DArray",
                             "sampler2DMS",  "texture2D",  "utexture1DArray", "sampler",
                             "image2D",      "iimage3D",   "uimageBuffer",    "textureBuffer",
                             "samplerBuffer"};
        if (stage_ == "frag")
            types << "subpassInput" << "subpassInput";
        if (stage_.startsWith('r'))
            types << "accelerationStructureEXT";
        const QString type = pick(types);
        const QString qualifier =
            type == "subpassInput"     ? ", input_attachment_index = " + QString::number(4 * names_)
            : type.startsWith("image") ? ", rgba8"
            : type.contains("image")   ? ", r32" + QString(type.front() == 'u' ? "ui" : "i")
                                       : "";
        declarations_ +=
            QStringLiteral("layout(%1%2) uniform %3 %4%5;\n")
                .arg(nextBinding(), qualifier, type, nextName("h"), pick({"", "", "[3]", "[2][2]"}));
    }

    QString members(int depth, Leaves &leaves) {
        QString text;
        for (int count = 1 + below(4); count > 0; --count) {
            const QString name = nextName("m");
            const bool isArray = below(4) == 0;
            const QString element = '.' + name + (isArray ? "[1]" : "");
            QString type = pick({"float", "int", "uvec2", "vec3", "vec4", "mat3", "mat2x4", "double"});
            if (depth < 3 && below(3) == 0) {
                Leaves inner;
                type = nextName("S");
                const QString body = members(depth + 1, inner);
                declarations_ += "struct " + type + " {" + body + " };\n";
                for (const auto &[path, expression] : inner)
                    leaves.emplace_back('.' + name + path, element + expression);
            } else {
                leaves.emplace_back('.' + name, element + (type.startsWith("mat") ? "[1].x" : ".x"));
            }
            text += ' ' + type + ' ' + name + (isArray ? "[2];" : ";");
        }
        return text;
    }

    void addBlock(const QString &storage, const QString &layout) {
        Leaves leaves;
        const QString body = members(0, leaves);
        const QString name = nextName("b");
        const bool isArray = layout != "push_constant" && below(4) == 0;
        declarations_ += QStringLiteral("layout(%1) %2 %3 {%4 } %5%6;\n")
                             .arg(layout, storage, name.toUpper(), body, name, isArray ? "[2]" : "");
        for (const auto &[path, expression] : leaves)
            if (below(2) == 0) {
                used_ << name + path;
                body_ += "    sum += float(" + name + (isArray ? "[1]" : "") + expression + ");\n";
            }
    }

    QString stage_;
    std::mt19937 random_;
    int names_ = 0;
    int binding_ = 0;
    QString declarations_;
    QString body_;
    QStringList used_;
};

} // namespace

QStringList shaderStages() {
    return preambles().keys();
}

RandomShader randomShader(const QString &stage, unsigned seed) {
    return Generator(stage, seed).generate();
}

} // namespace irscope::test
