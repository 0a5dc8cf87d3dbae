#include "declared_builtins.h"

#include "support/programs.h"

#include <QRegularExpression>

namespace irscope::test {
namespace {

/// Returns an argument for the parameter, which the compiler cannot fold.
QString argumentFor(QString parameter, qsizetype position) {
    static const QRegularExpression qualifiers(
        R"(\b(const|volatile|__global|__local|__constant|__private)\b)");
    // A 64-bit atomic needs memory of 64-bit integers.
    const bool isWide = parameter.contains("volatile") && parameter.contains("long");
    const QString memory = parameter.contains("__global")     ? (isWide ? "wideOut" : "out")
                           : parameter.contains("__local")    ? (isWide ? "wideShared" : "shared")
                           : parameter.contains("__constant") ? "in"
                                                              : "own";
    if (parameter.contains("event_t"))
        return parameter.contains('*') ? "&event" : "event";
    if (parameter.contains('*'))
        return QString("(%1*)%2").arg(parameter.section('*', 0, 0), memory);
    return QString("*(constant %1 *)(in + %2)")
        .arg(parameter.remove(qualifiers).simplified().section(' ', 0, 0))
        .arg(32 * position);
}

} // namespace

QMap<QString, QByteArray> kernelsCallingEveryBuiltin() {
    QString header = run(llvmTool("clang"), {"--target=spirv64", "-cl-std=CL1.2", "-cl-no-stdinc", "-include",
                                             "opencl-c.h", "-E", "-P", "-xcl", "/dev/null"})
                         .out;
    header.remove(QRegularExpression(R"(__attribute__\(\(\w+\)\))")).replace("unsigned ", "u");
    const QRegularExpression leftOut("^(amd|arm|intel)_|image|sub_group");
    const QRegularExpression variant(R"(^(convert_[a-z]+|vloada?(?:_half)?|vstorea?(?:_half)?))");

    QMap<QString, QStringList> lines;
    for (const auto &found : QRegularExpression(R"((?m)^(\w+) +(\w+) *\(([^()]*)\);)").globalMatch(header)) {
        const QString result = found.captured(1);
        const QString name = found.captured(2);
        if (name.contains(leftOut))
            continue;
        QStringList arguments;
        for (const QString &parameter : found.captured(3).split(','))
            if (parameter != "void")
                arguments << argumentFor(parameter, arguments.size());
        const auto family = variant.match(name);
        QStringList &own = lines[family.hasMatch() ? family.captured() : name];
        const QString target =
            result == "void" ? ""
            : result == "event_t"
                ? "event = "
                : QString("*(global %1 *)(out + %2) = ").arg(result).arg(32 * (own.size() + 1));
        own << QString("%1%2(%3);\n").arg(target, name, arguments.join(", "));
    }
    QMap<QString, QByteArray> kernels;
    for (const auto &[name, own] : lines.asKeyValueRange())
        kernels[name] = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                        "kernel void k(global uint *out, constant uint *in, global long *wideOut, local long "
                        "*wideShared) {\n"
                        "local uint shared[64] __attribute__((aligned(128)));"
                        "uint own[64] __attribute__((aligned(128))) = {in[0]}; event_t event = 0;\n" +
                        own.join("").toUtf8() + "out[0] = own[in[0]] + shared[in[0]]; }\n";
    return kernels;
}

} // namespace irscope::test
