#include "render/memory/dot.h"

#include "render/dot.h"
#include "render/memory/labels.h"
#include "render/memory/rows.h"
#include "render/theme.h"

namespace irscope {
namespace {

QString dotOf(const MemoryChart &chart, const QString &prefix) {
    QString dot = "  subgraph cluster_" + prefix +
                  " {\n  label=" + dotLabel(QStringList{displayName(chart.function)} + summaryOf(chart)) +
                  ";\n";
    const auto node = [&](int buffer) { return prefix + 'b' + QString::number(buffer); };
    for (const MemoryRow &row : rowsOf(chart)) {
        if (row.isBuffer()) {
            const BufferChange &change = chart.buffers[row.buffers.front()];
            dot += "  " + node(row.buffers.front()) + " [label=" + dotLabel(describe(chart, change)) +
                   dotStyle(changeKindOf(change.changeKind)) + "];\n";
        } else if (row.kind == MemoryRow::Kind::SharedSlot) {
            QStringList members;
            for (const int buffer : row.buffers)
                members << node(buffer);
            dot += "  subgraph cluster_" + members.front() +
                   " { label=" + dotLabel({row.title + ", " + row.size}) + "; " + members.join(" -> ") +
                   "; }\n";
        }
    }
    if (chart.buffers.empty())
        dot += "  " + prefix + " [label=\"No buffers\", shape=plaintext];\n";
    return dot + "  }\n";
}

} // namespace

std::string dotOf(std::span<const MemoryChart> charts) {
    QString dot = "digraph memory {\n  rankdir=LR;\n  labeljust=l;\n  fontname=monospace;\n  fontsize=11;\n"
                  "  node [shape=box, fontname=monospace, fontsize=10];\n";
    for (std::size_t i = 0; i < charts.size(); ++i)
        dot += dotOf(charts[i], 'f' + QString::number(i));
    return (dot + "}\n").toStdString();
}

} // namespace irscope
