/// The rows that stay in view below the pass list: the whole run, and its comparison with the baseline.
#pragma once

#include "workspace/selection.h"

#include <QListWidget>

#include <functional>

namespace irscope {

class ResultRows : public QListWidget {
public:
    /// A click on the second row calls `compareResults`.
    ResultRows(Selection &selection, std::function<void()> compareResults);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

private:
    void refresh();

    Selection &selection_;
};

} // namespace irscope
