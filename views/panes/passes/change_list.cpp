#include "views/panes/passes/change_list.h"

#include "views/panes/passes/pass_row.h"
#include "views/widgets/widgets.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>

namespace irscope {

ChangeList::ChangeList(const Document &document, const Selection &selection, const ListedSteps &steps,
                       const Appearance &appearance)
    : steps_(steps), model_(new ChangeModel(document, selection, steps, appearance, this)),
      gestures_(new PassGestures(*this, [this](QPoint point) { return dropTargetAt(point); })) {
    setNames(*this, "steps", tr("Changes"));
    setModel(model_);
    setItemDelegate(new PassRowDelegate(this));
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setAutoScroll(false);
    setSelectionMode(NoSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalHeader()->hide();
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(PassRowDelegate::rowHeight(fontMetrics()));

    connect(model_, &ChangeModel::rowsUpdated, this, &ChangeList::markRows);
    connect(&selection, &Selection::locationChanged, this, &ChangeList::markRows);
    connect(model_, &ChangeModel::modelAboutToBeReset, this,
            [this] { wantedScroll_ = wantedScroll_.value_or(verticalScrollBar()->value()); });
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, [this] {
        if (wantedScroll_)
            verticalScrollBar()->setValue(*wantedScroll_);
    });
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { wantedScroll_.reset(); });
}

NodeId ChangeList::currentNode() const {
    return PassRowDelegate::nodeAt(currentIndex());
}

void ChangeList::setCurrentNode(NodeId id) {
    currentNode_ = id;
    model_->keep(id);
    reveal(currentRow_);
}

void ChangeList::followSelection() {
    currentNode_ = NodeId::None;
    currentRow_ = -1;
    markRows();
    reveal(currentRow_);
}

void ChangeList::markRows() {
    const int selected = model_->selectedRow();
    const int row = currentNode_ == NodeId::None ? selected : model_->rowOf(currentNode_, currentRow_);
    currentRow_ = row < 0 ? currentRow_ : row;
    selectionModel()->select(model_->index(selected), QItemSelectionModel::ClearAndSelect);
    selectionModel()->setCurrentIndex(model_->index(row), QItemSelectionModel::NoUpdate);
}

void ChangeList::adoptCurrentRow() {
    currentNode_ = currentNode();
    currentRow_ = currentIndex().row();
}

void ChangeList::reveal(int row) {
    if (row < 0)
        return;
    executeDelayedItemsLayout(); // Otherwise the scroll range may still be that of the old rows.
    updateGeometries();
    wantedScroll_.reset();
    scrollTo(model_->index(row));
}

std::optional<PassGestures::DropTarget> ChangeList::dropTargetAt(QPoint point) const {
    if (model_->rowCount() == 0)
        return std::nullopt;
    const int under = rowAt(std::clamp(point.y(), 0, viewport()->height() - 1));
    const int row = under < 0 ? model_->rowCount() - 1 : under;
    const QRect area = visualRect(model_->index(row));
    const bool after = point.y() >= area.center().y();
    const std::optional<InsertPoint> insertPoint = model_->insertPointAt(row, after);
    if (!insertPoint)
        return std::nullopt;
    return PassGestures::DropTarget{*insertPoint, after ? area.bottomLeft() : area.topLeft()};
}

void ChangeList::mousePressEvent(QMouseEvent *event) {
    QTableView::mousePressEvent(event);
    adoptCurrentRow();
    if (event->button() == Qt::RightButton) // The context menu also acts on the step.
        emit gestures_->rowActivated(indexAt(event->pos()));
}

void ChangeList::keyPressEvent(QKeyEvent *event) {
    const int direction = arrowDirectionOf(*event).y();
    if (direction == 0) {
        QTableView::keyPressEvent(event);
    } else {
        const int row = moveIndex(currentIndex().row(), direction, model_->rowCount());
        selectionModel()->setCurrentIndex(model_->index(row), QItemSelectionModel::NoUpdate);
    }
    if (event->isAccepted()) {
        adoptCurrentRow();
        reveal(currentRow_);
    }
}

void ChangeList::changeEvent(QEvent *event) {
    QTableView::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        verticalHeader()->setDefaultSectionSize(PassRowDelegate::rowHeight(fontMetrics()));
}

void ChangeList::paintEvent(QPaintEvent *event) {
    QTableView::paintEvent(event);
    if (model_->rowCount() > 0 || !steps_.isFiltered())
        return;
    paintWhyEmpty(*this, tr("No pass of that name changed this. All has the whole pipeline."));
}

} // namespace irscope
