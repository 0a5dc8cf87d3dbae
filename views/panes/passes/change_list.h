/// The pass list's Changes mode.
///
/// The selected step is highlighted. The current row, on which the keys act, is usually the same one, but
/// stays on a pass that is unticked or moved.
#pragma once

#include "views/panes/passes/change_model.h"
#include "views/panes/passes/pass_gestures.h"

#include <QTableView>

namespace irscope {

class ChangeList : public QTableView {
    Q_OBJECT

public:
    ChangeList(const Document &document, const Selection &selection, const ListedSteps &steps,
               const Appearance &appearance);

    [[nodiscard]] ChangeModel &changes() const { return *model_; }
    [[nodiscard]] PassGestures &gestures() const { return *gestures_; }
    [[nodiscard]] NodeId currentNode() const;
    /// Moves the current row to the node, and keeps it there while the rows change.
    void setCurrentNode(NodeId id);
    /// Moves the current row to the selected step, and scrolls to it.
    void followSelection();

protected:
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void changeEvent(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    void markRows();
    void adoptCurrentRow();
    void reveal(int row);
    [[nodiscard]] std::optional<PassGestures::DropTarget> dropTargetAt(QPoint point) const;

    const ListedSteps &steps_;
    ChangeModel *model_;
    PassGestures *gestures_;
    NodeId currentNode_{}; ///< None if the current row follows the selected step.
    int currentRow_ = -1;
    /// The scroll position to return to, while a rerun has fewer rows than that needs.
    std::optional<int> wantedScroll_;
};

} // namespace irscope
