/// A memory chart on a canvas, which shows the selection and changes it.
#pragma once

#include "render/memory/chart_layout.h"
#include "views/widgets/canvas.h"
#include "workspace/selection.h"

#include <memory>

namespace irscope {

class MemoryPane : public Canvas {
public:
    MemoryPane(Selection &selection, const Appearance &appearance);

    void present(std::shared_ptr<MemoryChartLayout> sheet, bool roomy);
    void showNothing(const QString &message);
    /// Null while there is none.
    [[nodiscard]] std::shared_ptr<const MemoryChartLayout> chartLayout() const { return sheet_; }
    /// The row of the selected instruction's buffer; -1 for none.
    [[nodiscard]] int selectedRow() const { return row_; }

    /// Lights the buffers whose names contain the text, and selects the first or the next; without any, a
    /// block. Gives whether there is one.
    bool seek(const QString &text, bool next);

private:
    void layOut();
    void walk(int across, int down);
    void followSelection();
    void revealRow(int row);
    [[nodiscard]] QString describeAt(QPointF point) const;
    void choose(const MemoryChartLayout::Hit &hit);

    Selection &selection_;
    const Appearance &appearance_;
    std::shared_ptr<MemoryChartLayout> sheet_;
    bool roomy_ = false;
    int row_ = -1;
    int column_ = -1;
    bool isChoosing_ = false;
    QString sought_;
};

} // namespace irscope
