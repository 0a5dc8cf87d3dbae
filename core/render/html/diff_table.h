/// Prints a diff as an HTML table: side by side, or in one column if there is only one side to show.
#pragma once

#include "render/html/report.h"

#include <QString>

namespace irscope {

[[nodiscard]] QString escaped(std::string_view text);

/// Folds lines far from any change or highlight. Stops early once the HTML is longer than `maxLength`.
[[nodiscard]] QString diffTable(const Comparison &comparison, ReportSection::Highlight highlight,
                                const QString &before, const QString &after, qsizetype maxLength);

} // namespace irscope
