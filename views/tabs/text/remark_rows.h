/// Inserts a step's optimisation remarks into the rows of a diff, each under the line that it is about.
#pragma once

#include "analysis/diff/rows.h"
#include "model/step.h"

#include <QString>

#include <span>

namespace irscope {

struct RemarkRow {
    Remark::Kind kind = Remark::Kind::Passed;
    QString label; ///< One line of text, which starts with the remark's kind.
    QString whole;
    const Line *line = nullptr;
    int side = 0;
};

/// Inserts each remark under its instruction (on the "before" side if it was removed), else under its block's
/// label, else under its function's header. Unless `function` is None, inserts only its remarks. Each new
/// row's `note` is an index into the result.
[[nodiscard]] std::vector<RemarkRow> insertRemarks(std::vector<Row> &rows, std::span<const Remark> remarks,
                                                   ValueId function);

} // namespace irscope
