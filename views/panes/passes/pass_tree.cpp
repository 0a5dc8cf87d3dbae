#include "views/panes/passes/pass_tree.h"

#include "pipeline/explanations.h"
#include "pipeline/stages.h"
#include "render/theme.h"
#include "views/panes/passes/pass_row.h"
#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QScrollBar>

#include <set>

namespace irscope {

PassTree::PassTree()
    : gestures_(new PassGestures(*this, [this](QPoint point) { return dropTargetAt(point); })) {
    setAccessibleName(tr("All passes"));
    setItemDelegate(new PassRowDelegate(this));
    setFrameShape(NoFrame);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(10);
    setExpandsOnDoubleClick(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem *item) {
        const PassNode *node = findNode(pipeline_, idOf(item));
        if (!node || node->required || node->enabled == (item->checkState(0) == Qt::Checked))
            return;
        // Emit later: the receiver rebuilds the tree, and this item is still in use.
        QTimer::singleShot(
            0, this, [this, id = node->id, enabled = !node->enabled] { emit nodeToggled(id, enabled); });
    });
}

NodeId PassTree::idOf(const QTreeWidgetItem *item) {
    return NodeId{item ? item->data(0, PassRowDelegate::NodeRole).toUInt() : 0};
}

QTreeWidgetItem *PassTree::itemOf(NodeId id) const {
    const auto found = items_.find(id);
    return found == items_.end() ? nullptr : found->second;
}

void PassTree::addItems(QTreeWidgetItem *parent, const std::vector<PassNode> &nodes, bool running) {
    constexpr std::size_t longestParameters = 12; // Longer parameters appear only in the tooltip.
    for (const PassNode &node : nodes) {
        const bool opensStage = &node == nodes.data() || (&node)[-1].stage != node.stage;
        if (opensStage && parent == invisibleRootItem() &&
            (!pipeline_.loweredFor.empty() || hasStage(pipeline_, Stage::Translate))) {
            auto *heading = new QTreeWidgetItem(parent, {titleOf(node.stage)});
            heading->setFlags(Qt::ItemIsEnabled);
            heading->setData(0, PassRowDelegate::HeadingRole, true);
        }
        auto *item = items_[node.id] = new QTreeWidgetItem(
            {node.parameters.size() > longestParameters ? displayName(node.name) + "<…>" : textOf(node)});
        item->setData(0, PassRowDelegate::NodeRole, number(node.id));
        item->setData(0, PassRowDelegate::MovableRole, canReorder_ && !isFixed(pipeline_, node));
        if (node.required) {
            item->setData(0, Qt::AccessibleTextRole, tr("%1 (required)").arg(item->text(0)));
            item->setIcon(0, icon("lock"));
        } else {
            item->setCheckState(0, node.enabled ? Qt::Checked : Qt::Unchecked);
        }
        item->setToolTip(0, plainTooltip(describe(pipeline_, node, ofProgram_)));
        QFont style;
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

void PassTree::present(const Pipeline &pipeline, bool canReorder,
                       const std::vector<CataloguedPass> &ofProgram) {
    ofProgram_ = ofProgram;
    if (std::exchange(canReorder_, canReorder) == canReorder && pipeline == pipeline_)
        return;
    const NodeId current = currentNode();
    const int scrolled = verticalScrollBar()->value();
    std::set<NodeId> closed;
    for (const auto &[id, item] : items_)
        if (item->childCount() > 0 && !item->isExpanded() && pipeline.source == pipeline_.source)
            closed.insert(id);
    const bool samePipeline = std::exchange(pipeline_, pipeline).source == pipeline.source;
    gestures_->cancelDrag();
    items_.clear();
    clear();
    addItems(invisibleRootItem(), pipeline.passes, true);
    for (const auto &[id, item] : items_)
        item->setExpanded(!closed.contains(id));
    if (!filter_.isEmpty())
        setFilter(filter_);
    doItemsLayout();
    if (samePipeline) {
        verticalScrollBar()->setValue(scrolled);
        setCurrentNode(current);
    }
    running_ = NodeId::None;
}

void PassTree::setEffects(const std::unordered_map<NodeId, Effect> &effects) {
    for (const auto &[id, item] : items_) {
        const auto found = effects.find(id);
        const Effect effect = found == effects.end() ? Effect() : found->second;
        item->setData(0, PassRowDelegate::EffectRole,
                      effect.changes == 0 ? QString()
                      : effect.changes == 1
                          ? signedNumber(effect.growth)
                          : QStringLiteral("%1 (%L2×)").arg(signedNumber(effect.growth)).arg(effect.changes));
    }
}

void PassTree::setRunning(NodeId id) {
    for (const NodeId marked : {std::exchange(running_, id), id})
        if (QTreeWidgetItem *item = itemOf(marked)) {
            QFont style = item->font(0);
            style.setBold(marked == id);
            item->setFont(0, style);
        }
}

void PassTree::setFilter(const QString &text) {
    filter_ = text.trimmed();
    firstMatch_ = NodeId::None;
    applyFilter(invisibleRootItem());
    viewport()->update();
}

bool PassTree::applyFilter(QTreeWidgetItem *parent) {
    bool showsAny = false;
    for (int i = 0; i < parent->childCount(); ++i) {
        QTreeWidgetItem *item = parent->child(i);
        const bool matches = filter_.isEmpty() || (!item->data(0, PassRowDelegate::HeadingRole).toBool() &&
                                                   item->text(0).contains(filter_, Qt::CaseInsensitive));
        if (matches && firstMatch_ == NodeId::None)
            firstMatch_ = idOf(item);
        const bool holdsMatch = applyFilter(item);
        if (holdsMatch && !filter_.isEmpty())
            item->setExpanded(true);
        item->setHidden(!matches && !holdsMatch);
        showsAny |= matches || holdsMatch;
    }
    return showsAny;
}

std::optional<PassGestures::DropTarget> PassTree::dropTargetAt(QPoint point) const {
    using Target = PassGestures::DropTarget;
    const auto itemAtHeight = [this](int y) { return itemAt(viewport()->width() / 2, y); };
    const QTreeWidgetItem *item = itemAtHeight(std::clamp(point.y(), 0, viewport()->height() - 1));
    if (!item) {
        item = itemAtHeight(0);
        while (item && itemBelow(item))
            item = itemBelow(item);
        return Target{{NodeId::None, pipeline_.passes.size()},
                      {indentation(), visualItemRect(item).bottom()}};
    }
    const QRect row = visualItemRect(item);
    if (idOf(item) == NodeId::None && !item->parent()) // A stage's heading.
        return Target{*insertPointBefore(pipeline_, idOf(itemBelow(item))),
                      point.y() < row.center().y() ? row.topLeft() : row.bottomLeft()};
    if (idOf(item) == NodeId::None) // Nothing can go above a loop adaptor's implicit passes.
        return Target{{idOf(item->parent()), 0},
                      (filter_.isEmpty() ? visualItemRect(item->parent()->child(1)) : row).bottomLeft()};
    InsertPoint insertPoint = *insertPointBefore(pipeline_, idOf(item));
    if (point.y() < row.center().y())
        return Target{insertPoint, row.topLeft()};
    if (item->isExpanded() && item->childCount() > 0)
        return Target{{idOf(item), 0}, row.bottomLeft() + QPoint(indentation(), 0)};
    ++insertPoint.index;
    return Target{insertPoint, row.bottomLeft()};
}

void PassTree::paintEvent(QPaintEvent *event) {
    QTreeWidget::paintEvent(event);
    if (!pipeline_.expanded || itemAt(viewport()->width() / 2, 0))
        return;
    paintWhyEmpty(*this, pipeline_.passes.empty() ? tr("No passes. Add one, or choose a preset.")
                                                  : tr("The pipeline has no pass of that name."));
}

} // namespace irscope
