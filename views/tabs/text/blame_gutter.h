/// The Diff tab's blame column: for each line, the step that last created, changed or moved it.
#pragma once

#include "analysis/diff/rows.h"
#include "analysis/history/blame_index.h"
#include "workspace/selection.h"

#include <unordered_map>

namespace irscope {

/// Blame is computed on the first query, once for the whole function.
class BlameGutter : public QObject {
public:
    struct Entry {
        Blame blame;
        StepIndex step{}; ///< The latest of the steps in `blame`.
        LineChange mark = LineChange::Added;
        ValueId value{}; ///< The line's id at that step.
    };

    /// The maximum length of a label.
    static constexpr int columns = 18;

    explicit BlameGutter(const Selection &selection);

    /// Returns nothing for a wrapped line's later rows, or if the line is not a value of this trace.
    [[nodiscard]] std::optional<Entry> entryOf(const Cell &cell);
    [[nodiscard]] QString labelOf(const Entry &entry) const;
    [[nodiscard]] QString tipOf(const Entry &entry) const;

private:
    const Selection &selection_;
    ValueId function_{};
    /// One index for the function or, in the module's outline, one for each global.
    std::unordered_map<ValueId, BlameIndex> blameIndexes_;
};

} // namespace irscope
