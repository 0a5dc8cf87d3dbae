/// The Control flow tab: the graph, merged or side by side, with the block order beside it.
#pragma once

#include "views/widgets/appearance.h"
#include "views/widgets/view.h"

#include <set>

class QComboBox;

namespace irscope {

class CfgPane;
class BlockOrderPane;

class CfgView : public View {
public:
    CfgView(Selection &selection, const Appearance &appearance);

    [[nodiscard]] bool isBusy() const override;

protected:
    void refresh() override;

private:
    [[nodiscard]] QWidget *makeToolbar();
    [[nodiscard]] bool haveBlocksMoved() const;
    void present(CfgPane &pane, CfgSide side);
    void findBlock(bool next);
    void toggleFold(const CfgPane &pane, QPointF point);
    void showMenu(const CfgPane &pane, QPointF point, QPoint globalPos);
    void exportPicture();

    const Appearance &appearance_;
    ReadableOptions readable_ = appearance_.readable();
    CfgPane *before_;
    CfgPane *main_;
    BlockOrderPane *order_;
    QComboBox *engine_ = nullptr;
    QAction *sideBySide_ = nullptr;
    QAction *showsOrder_ = nullptr;
    QAction *onlyChanges_ = nullptr;
    /// Whether the user wants the block order; empty to show it only when blocks moved.
    std::optional<bool> orderChoice_;
    std::set<ValueId> folded_; ///< The headers of the loops that are folded.
};

} // namespace irscope
