/// Inserts a step's optimisation remarks into the rows of a diff, each under the line that it is about.
#pragma once

#include "analysis/diff/rows.h"
#include "model/remark.h"

#include <QFont>
#include <QString>

#include <array>
#include <span>

namespace irscope {

/// One row of a remark, which is wrapped to the room that it has.
struct RemarkRow {
    /// The remark's distance from the left of the code in columns, and that of its text from its box in
    /// pixels.
    static constexpr int indent = 2;
    static constexpr double padding = 7;

    Remark::Kind kind = Remark::Kind::Passed;
    QString label; ///< The text of all its rows, which starts with the remark's kind.
    QString whole; ///< The text for the tooltip.
    const Line *line = nullptr;
    int side = 0;
    QString text;
    double width = 0; ///< The width of the text in the remark's widest row.
    bool isFirst = true;
    bool isLast = true;
};

struct RemarkFormat {
    std::array<int, 2> columns{}; ///< The room for a remark that starts on each side, in columns of code.
    int pixels = 0;
    bool shortNames = false;
};

[[nodiscard]] QFont remarkFont(Remark::Kind kind, int pixels);

/// Inserts each remark under its instruction (on the "before" side if it was removed), else under its block's
/// label, else under its function's header. Unless `function` is None, inserts only its remarks. Each new
/// row's `note` is an index into the result.
[[nodiscard]] std::vector<RemarkRow> insertRemarks(std::vector<Row> &rows, std::span<const Remark> remarks,
                                                   ValueId function, const RemarkFormat &format);

} // namespace irscope
