#include "views/panes/pipeline/pass_tree.h"

#include "pipeline/explanations.h"
#include "pipeline/stages.h"
#include "pipeline/text.h"
#include "render/theme.h"
#include "views/widgets/widgets.h"

#include <QApplication>
#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

#include <set>

namespace irscope {
namespace {

constexpr int scrollMargin = 18;
constexpr std::size_t longestParameters = 16; ///< Longer parameters appear only in the tooltip.

QString textOf(const PassNode &node) {
    const bool isFlag = node.stage == Stage::OptimiseSpirv && !node.parameters.empty();
    return displayName(isFlag ? node.name + '=' + node.parameters
                              : printPipeline(node.name, node.parameters));
}

/// Returns the icon that a required pass has instead of a check box.
QIcon padlock(const QColor &colour) {
    QPixmap picture(96, 96); // Enough for any screen: icons are scaled down, never up.
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(3, 3);
    painter.setPen(QPen(colour, 3));
    painter.drawRoundedRect(QRectF(9, 5, 12, 18), 6, 6);
    painter.fillRect(QRectF(5, 14, 20, 14), colour);
    painter.end();
    return picture;
}

QString tooltipOf(const PassNode &node, bool isFixed) {
    QString text = textOf(node).replace(';', "; ");
    if (const std::string_view explanation = explain(node); !explanation.empty())
        text += '\n' + displayName(explanation);
    else if (node.isContainer())
        text += QObject::tr("\nRuns the passes in it on each %1")
                    .arg(node.inner == Level::Scc ? "call-graph SCC" : nameOf(node.inner));
    if (!node.hiddenOptions.empty())
        text += QObject::tr("\nSet by the preset: %1").arg(displayName(node.hiddenOptions));
    if (node.required)
        text += QObject::tr("\nRequired: LLVM has no way to leave it out");
    else if (isFixed)
        text += QObject::tr("\nOptional: it can be switched off, but not moved");
    return plainTooltip(text);
}

} // namespace

PassTree::PassTree() : padlock_(padlock(QColor(128, 128, 128))) {
    setIconSize({14, 14});
    setAccessibleName(tr("Pipeline"));
    setColumnCount(2);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(11);
    setExpandsOnDoubleClick(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(10);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->resizeSection(1, fontMetrics().horizontalAdvance("000×") + 8);
    connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem *item, int column) {
        const PassNode *node = findNode(pipeline_, idOf(item));
        if (column != 0 || !node || node->required || node->enabled == (item->checkState(0) == Qt::Checked))
            return;
        grabbed_ = NodeId::None;
        // Emit later: the receiver rebuilds the tree, and this item is still in use.
        QTimer::singleShot(
            0, this, [this, id = node->id, enabled = !node->enabled] { emit nodeToggled(id, enabled); });
    });
    scroller_.setInterval(40);
    connect(&scroller_, &QTimer::timeout, this, [this] {
        const int y = draggedTo_->y();
        verticalScrollBar()->setValue(verticalScrollBar()->value() +
                                      (y > viewport()->height() - scrollMargin) - (y < scrollMargin));
    });
}

NodeId PassTree::idOf(const QTreeWidgetItem *item) {
    return NodeId{item ? item->data(0, Qt::UserRole).toUInt() : 0};
}

QTreeWidgetItem *PassTree::itemOf(NodeId id) const {
    const auto found = items_.find(id);
    return found == items_.end() ? nullptr : found->second;
}

void PassTree::addItems(QTreeWidgetItem *parent, const std::vector<PassNode> &nodes, bool running) {
    for (const PassNode &node : nodes) {
        const bool opensStage = &node == nodes.data() || (&node)[-1].stage != node.stage;
        if (opensStage && parent == invisibleRootItem() && !pipeline_.loweredFor.empty()) {
            auto *heading = new QTreeWidgetItem(parent, {titleOf(node.stage)});
            heading->setFlags(Qt::ItemIsEnabled);
            heading->setFirstColumnSpanned(true);
            heading->setBackground(0, QColor(128, 128, 128, 50));
        }
        auto *item = items_[node.id] = new QTreeWidgetItem(
            {node.parameters.size() > longestParameters ? displayName(node.name) + "<…>" : textOf(node)});
        item->setData(0, Qt::UserRole, number(node.id));
        if (node.required) {
            item->setText(0, tr("%1 (required)").arg(item->text(0)));
            item->setIcon(0, padlock_);
        } else {
            item->setCheckState(0, node.enabled ? Qt::Checked : Qt::Unchecked);
        }
        item->setToolTip(0, tooltipOf(node, isFixed(pipeline_, node)));
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        QFont style = font();
        style.setItalic(node.isContainer());
        style.setStrikeOut(!running || !node.enabled);
        item->setFont(0, style);
        parent->addChild(item);
        if (node.inner == Level::Loop && node.level == Level::Function)
            for (const char *pass : {"loop-simplify", "lcssa"}) {
                auto *fixed = new QTreeWidgetItem(item, {pass});
                fixed->setFlags(Qt::NoItemFlags);
                fixed->setToolTip(0, plainTooltip(displayName(explain(pass)) + '\n' +
                                                  displayName(whyNotSkippable(RunReason::LoopSetUp, pass))));
            }
        addItems(item, node.children, running && node.enabled);
    }
}

void PassTree::present(const Pipeline &pipeline) {
    const NodeId current = idOf(currentItem());
    const int scrolled = verticalScrollBar()->value();
    std::set<NodeId> closed;
    for (const auto &[id, item] : items_)
        if (item->childCount() > 0 && !item->isExpanded() && pipeline.source == pipeline_.source)
            closed.insert(id);
    const bool samePipeline = std::exchange(pipeline_, pipeline).source == pipeline.source;
    endDrag();
    items_.clear();
    clear();
    addItems(invisibleRootItem(), pipeline.passes, true);
    for (const auto &[id, item] : items_)
        item->setExpanded(!closed.contains(id));
    doItemsLayout();
    if (samePipeline) {
        verticalScrollBar()->setValue(scrolled);
        setCurrentItem(itemOf(current));
    }
    running_ = NodeId::None;
}

void PassTree::setCounts(const std::unordered_map<NodeId, int> &counts) {
    for (const auto &[id, item] : items_) {
        const auto count = counts.find(id);
        item->setText(1, count == counts.end() ? QString() : QStringLiteral("%1×").arg(count->second));
        item->setToolTip(1, count == counts.end()
                                ? QString()
                                : tr("How many of its steps changed what is selected in Functions"));
    }
}

void PassTree::setRunning(NodeId id) {
    if (id == running_)
        return;
    for (const NodeId marked : {std::exchange(running_, id), id})
        if (QTreeWidgetItem *item = itemOf(marked)) {
            QFont style = item->font(0);
            style.setBold(marked == id);
            item->setFont(0, style);
        }
    // Do not scroll the tree while the user is working in it.
    if (itemOf(id) && !underMouse() && !hasFocus())
        setCurrentItem(itemOf(id));
}

PassTree::DropTarget PassTree::dropTargetAt(QPoint point) const {
    const QTreeWidgetItem *item =
        itemAt(viewport()->width() / 2, std::clamp(point.y(), 0, viewport()->height() - 1));
    if (!item) {
        item = topLevelItem(topLevelItemCount() - 1);
        const int left = visualItemRect(item).left();
        while (itemBelow(item))
            item = itemBelow(item);
        return {{NodeId::None, pipeline_.passes.size()}, {left, visualItemRect(item).bottom()}};
    }
    const QRect row = visualItemRect(item);
    if (idOf(item) == NodeId::None && !item->parent()) // A stage's heading.
        return {*insertPointBefore(pipeline_, idOf(itemBelow(item))),
                point.y() < row.center().y() ? row.topLeft() : row.bottomLeft()};
    if (idOf(item) == NodeId::None) // Nothing can go above a loop adaptor's implicit passes.
        return {{idOf(item->parent()), 0}, visualItemRect(item->parent()->child(1)).bottomLeft()};
    InsertPoint insertPoint = *insertPointBefore(pipeline_, idOf(item));
    if (point.y() < row.center().y())
        return {insertPoint, row.topLeft()};
    if (item->isExpanded() && item->childCount() > 0)
        return {{idOf(item), 0}, row.bottomLeft() + QPoint(indentation(), 0)};
    ++insertPoint.index;
    return {insertPoint, row.bottomLeft()};
}

void PassTree::mousePressEvent(QMouseEvent *event) {
    QTreeWidget::mousePressEvent(event);
    grabbedAt_ = event->pos();
    const QTreeWidgetItem *item = itemAt(grabbedAt_);
    const bool onRow =
        item && event->button() == Qt::LeftButton && grabbedAt_.x() >= visualItemRect(item).left();
    grabbed_ = onRow ? idOf(item) : NodeId::None;
}

void PassTree::mouseMoveEvent(QMouseEvent *event) {
    if (grabbed_ == NodeId::None ||
        (!draggedTo_ && (event->pos() - grabbedAt_).manhattanLength() < QApplication::startDragDistance()))
        return;
    if (const PassNode *node = findNode(pipeline_, grabbed_); node && isFixed(pipeline_, *node))
        return;
    draggedTo_ = event->pos();
    viewport()->setCursor(Qt::ClosedHandCursor);
    if (!scroller_.isActive())
        scroller_.start();
    viewport()->update();
}

void PassTree::mouseReleaseEvent(QMouseEvent *event) {
    if (!draggedTo_)
        QTreeWidget::mouseReleaseEvent(event);
    const NodeId id = grabbed_;
    const std::optional<InsertPoint> insertPoint =
        draggedTo_ ? std::optional(dropTargetAt(event->pos()).insertPoint) : std::nullopt;
    endDrag();
    if (insertPoint)
        emit nodeDropped(id, *insertPoint);
    else if (id != NodeId::None)
        emit nodeActivated(id);
}

void PassTree::endDrag() {
    grabbed_ = NodeId::None;
    draggedTo_.reset();
    scroller_.stop();
    viewport()->unsetCursor();
    viewport()->update();
}

void PassTree::keyPressEvent(QKeyEvent *event) {
    if (event->key() == Qt::Key_Escape && draggedTo_)
        endDrag();
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        emit nodeActivated(idOf(currentItem()));
    else
        QTreeWidget::keyPressEvent(event);
}

void PassTree::paintEvent(QPaintEvent *event) {
    QTreeWidget::paintEvent(event);
    QPainter painter(viewport());
    if (pipeline_.expanded && pipeline_.passes.empty()) {
        painter.setPen(palette().placeholderText().color());
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("No passes. Add one, or choose a preset."));
    }
    if (!draggedTo_)
        return;
    const QPoint marker = dropTargetAt(*draggedTo_).marker;
    painter.setPen(QPen(palette().link(), 2));
    painter.drawLine(marker, QPoint(viewport()->width(), marker.y()));
    painter.drawEllipse(marker, 2, 2);
}

} // namespace irscope
