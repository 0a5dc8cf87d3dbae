/// Sets a step's remarks among the rows of a comparison, each under the line that it is about.
#pragma once

#include "analysis/diff/rows.h"
#include "model/step.h"

#include <QString>

#include <span>

namespace irscope {

struct RemarkRow {
    Remark::Kind kind = Remark::Kind::Passed;
    QString label; ///< For one row. It opens with a word for the kind.
    QString whole;
    const Line *line = nullptr;
    int side = 0;
};

/// A remark goes under its instruction, on the side before if only that has it; else under its block's label;
/// else under its function's header. With a function, only its remarks count. Each new row's `note` is its
/// place in the result.
[[nodiscard]] std::vector<RemarkRow> insertRemarks(std::vector<Row> &rows, std::span<const Remark> remarks,
                                                   ValueId function);

} // namespace irscope
