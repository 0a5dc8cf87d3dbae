/// A canvas with a memory chart. It highlights the selected buffer and block, and a click selects them.
#pragma once

#include "render/memory/chart_layout.h"
#include "views/widgets/canvas.h"
#include "workspace/selection.h"

#include <memory>

namespace irscope {

class MemoryPane : public Canvas {
public:
    MemoryPane(Selection &selection, const Appearance &appearance);

    void present(std::shared_ptr<MemoryChartLayout> layout, bool wideBlocks);
    void showNothing(const QString &message);
    /// Returns the layout of the chart that is shown, or null.
    [[nodiscard]] std::shared_ptr<const MemoryChartLayout> chartLayout() const { return layout_; }
    /// Returns the row of the selected instruction's buffer, or -1.
    [[nodiscard]] int selectedRow() const { return row_; }

    /// Highlights the buffers whose names contain `text`, and selects the first or next one. If no buffer
    /// matches, selects a matching block. Returns false if nothing matches.
    bool findName(const QString &text, bool next);

private:
    void layOut();
    void moveSelection(int across, int down);
    void followSelection();
    void revealRow(int row);
    [[nodiscard]] QString describeAt(QPointF point) const;
    void choose(const MemoryChartLayout::Hit &hit);
    void chooseRow(int row);

    Selection &selection_;
    std::shared_ptr<MemoryChartLayout> layout_;
    bool wideBlocks_ = false;
    int row_ = -1;
    int column_ = -1;
    bool isChoosing_ = false;
    QString searchText_;
};

} // namespace irscope
