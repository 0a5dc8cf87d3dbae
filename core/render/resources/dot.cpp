#include "render/resources/dot.h"

#include "render/dot.h"
#include "render/resources/labels.h"

#include <array>

namespace irscope {

std::string dotOf(const ResourceGraph &graph) {
    QString dot = "digraph resources {\n  fontname=monospace;\n  labelloc=t;\n"
                  "  node [fontname=monospace, fontsize=10];\n  edge [fontname=monospace, fontsize=10];\n";
    if (runsSideways(graph))
        dot += "  rankdir=LR;\n";
    if (graph.focus >= 0)
        dot += "  label=" + dotLabel({captionOf(graph)}) + ";\n";
    constexpr std::array shapes{"box, peripheries=2", "box", "plaintext", "ellipse", "tab"};
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
        const ResourceNode &node = graph.nodes[i];
        dot += QStringLiteral("  n%1 [shape=%2, label=").arg(i).arg(shapes.at(number(node.kind))) +
               dotLabel(rowsOf(node)) + dotStyle(node.changeKind) + "];\n";
    }
    for (const DescriptorSet &set : setsOf(graph)) {
        dot += QStringLiteral("  subgraph cluster%1 {\n    label=").arg(set.nodes.front()) +
               dotLabel({set.title}) + ";\n";
        for (const int node : set.nodes)
            dot += QStringLiteral("    n%1;\n").arg(node);
        dot += "  }\n";
    }
    for (const ResourceEdge &edge : graph.edges) {
        const QString label = labelOf(edge);
        dot += QStringLiteral("  n%1 -> n%2 [label=").arg(edge.from).arg(edge.to) +
               (label.isEmpty() ? "\"\"" : dotLabel({label})) + dotStyle(edge.changeKind) + "];\n";
    }
    return (dot + "}\n").toStdString();
}

} // namespace irscope
