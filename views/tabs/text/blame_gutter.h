/// What the Text view's gutter says of a line: the step that last made, changed or moved it.
#pragma once

#include "analysis/diff/rows.h"
#include "analysis/history/blame_index.h"
#include "workspace/selection.h"

#include <unordered_map>

namespace irscope {

/// Nothing is worked out until a line is asked about, and then once for its whole function.
class BlameGutter : public QObject {
public:
    struct Entry {
        Blame blame;
        StepIndex step{}; ///< The latest of the blame's.
        LineChange mark = LineChange::Added;
        ValueId value{}; ///< The line's id at that step.
    };

    /// The most characters in a label.
    static constexpr int columns = 18;

    explicit BlameGutter(const Selection &selection);

    /// None for a row that continues a line, and for a line that is no value of the selected trace.
    [[nodiscard]] std::optional<Entry> entryOf(const Cell &cell);
    [[nodiscard]] QString labelOf(const Entry &entry) const;
    [[nodiscard]] QString tipOf(const Entry &entry) const;

private:
    const Selection &selection_;
    ValueId function_{};
    std::unordered_map<ValueId, BlameIndex>
        blameIndexes_; ///< The function's; or in the outline, one for each global.
};

} // namespace irscope
