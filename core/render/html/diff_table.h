/// A comparison as an HTML table: side by side, or one column where there is only one side to show.
#pragma once

#include "render/html/report.h"

#include <QString>

namespace irscope {

/// Text from a module or a document, as it must stand in HTML.
[[nodiscard]] QString escaped(std::string_view text);

/// Lines far from a change and from the mark are left out. It stops short once it is longer than `room`.
[[nodiscard]] QString diffTable(const Comparison &comparison, ReportSection::Highlight mark,
                                const QString &before, const QString &after, qsizetype room);

} // namespace irscope
