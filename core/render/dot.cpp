#include "render/dot.h"

#include "render/cfg/picture.h"

namespace irscope {

QString dotLabel(const QStringList &rows) {
    // Graphviz reads no string longer than 16 KB, but joins several with +.
    constexpr qsizetype longestRow = 1000;
    QStringList pieces;
    for (const QString &row : rows)
        pieces << '"' +
                      row.left(longestRow).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;") +
                      "\\l\"";
    return pieces.join("\n    + ");
}

QString dotStyle(ChangeKind changeKind) {
    if (changeKind == ChangeKind::Same)
        return {};
    return QStringLiteral(", color=\"%1\", style=%2")
        .arg(Theme::light().of(changeKind).name(), isOld(changeKind) ? "dashed" : "bold");
}

std::string dotOf(const CfgDiff &cfg) {
    QString dot =
        "digraph cfg {\n  label=" + dotLabel({displayName(cfg.name)}) +
        ";\n  labelloc=t;\n  fontname=monospace;\n  node [shape=box, fontname=monospace, fontsize=10];\n"
        "  edge [fontname=monospace, fontsize=10];\n";
    for (std::size_t i = 0; i < cfg.blocks.size(); ++i)
        dot += "  n" + QString::number(i) + " [label=" + dotLabel(plainRows(cfg.blocks[i])) +
               dotStyle(cfg.blocks[i].changeKind) + "];\n";
    for (const CfgEdge &edge : cfg.edges)
        dot += QStringLiteral("  n%1 -> n%2 [label=").arg(edge.from).arg(edge.to) +
               (edge.label.empty() ? "\"\"" : dotLabel({displayName(edge.label)})) +
               dotStyle(edge.changeKind) + "];\n";
    return (dot + "}\n").toStdString();
}

} // namespace irscope
