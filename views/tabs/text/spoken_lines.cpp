#include "views/tabs/text/spoken_lines.h"

#include "render/theme.h"

#include <QObject>

namespace irscope {

std::vector<SpokenLine> spokenLinesOf(const TextLayout &layout) {
    std::vector<SpokenLine> lines;
    for (int row = 0; row < std::ssize(layout.rows()); ++row) {
        if (const RemarkRow *remark = layout.remarkAt(row); remark && remark->isFirst)
            lines.push_back({row, remark->side});
        for (int side = 0; side < layout.sides(); ++side) {
            const Cell &cell = layout.cell(row, side);
            // An unchanged row is said once. Of a switch, the cases that changed are also said singly.
            const bool isSame = cell.mark == LineChange::Same;
            if (cell.line && (isSame ? cell.begin == 0 && side + 1 == layout.sides() : !cell.continues))
                lines.push_back({row, side});
        }
    }
    return lines;
}

QString spokenTextOf(const TextLayout &layout, SpokenLine line) {
    if (const RemarkRow *remark = layout.remarkAt(line.row))
        return remark->label;
    const Cell &cell = layout.cell(line.row, line.side);
    const std::string_view rest = std::string_view(cell.line->text).substr(cell.begin);
    QString text = displayName(flattened(cell.begin == 0 ? rest : rest.substr(0, rest.find('\n'))));
    switch (cell.mark) {
    case LineChange::Same:
        break;
    case LineChange::Changed:
        return (cell.isAfter ? QObject::tr("Changed to: %1") : QObject::tr("Changed from: %1")).arg(text);
    case LineChange::Added:
        return QObject::tr("Added: %1").arg(text);
    case LineChange::Removed:
        return QObject::tr("Removed: %1").arg(text);
    case LineChange::MovedFrom:
        return QObject::tr("Moved away: %1").arg(text);
    case LineChange::MovedTo:
        return QObject::tr("Moved here: %1").arg(text);
    }
    return text;
}

} // namespace irscope
