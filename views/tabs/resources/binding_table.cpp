#include "views/tabs/resources/binding_table.h"

#include "analysis/resources/diff.h"
#include "render/resources/labels.h"
#include "views/widgets/widgets.h"

#include <QHeaderView>
#include <QKeyEvent>

namespace irscope {
namespace {

constexpr int nodeRole = Qt::UserRole;
constexpr int maxExpandedRows = 24;

QString bindingText(const std::optional<Resource> &resource) {
    if (!resource)
        return "—";
    if (resource->isBound())
        return QStringLiteral("(%1, %2%3)")
            .arg(resource->set == Resource::none ? "—" : QString::number(resource->set),
                 displayName(resource->registerClass))
            .arg(resource->binding);
    switch (resource->kind) {
    case Resource::Kind::PushConstant:
        return BindingTable::tr("push");
    case Resource::Kind::Workgroup:
        return BindingTable::tr("workgroup");
    case Resource::Kind::Global:
        return BindingTable::tr("global");
    case Resource::Kind::Constant:
        return BindingTable::tr("constant");
    case Resource::Kind::DeviceAddress:
        return BindingTable::tr("address");
    default:
        return BindingTable::tr("unbound");
    }
}

QString offsetOf(const Resource::Member *member) {
    return !member                            ? "—"
           : member->offset == Resource::none ? ""
                                              : QStringLiteral("at %1").arg(member->offset);
}

void tint(QTreeWidgetItem &row, const QColor &colour) {
    for (int column = 0; column < row.columnCount(); ++column)
        row.setForeground(column, colour);
}

/// Adds a row for each member, under that of its struct. Returns true if a kept resource gained, lost or
/// moved a member.
bool addMembers(QTreeWidgetItem &row, const ResourceNode &node, const Theme &theme) {
    bool anyDiffers = false;
    std::vector<QTreeWidgetItem *> parents = {&row};
    for (const auto &[before, after] : membersOf(node)) {
        const Resource::Member &member = after ? *after : *before;
        const bool differs = node.before && node.after && offsetOf(before) != offsetOf(after);
        const bool isUsed = after && node.usedMembers.at(after - node.after->members.data());
        const QString name = displayName(member.name + ": " + member.type);
        parents.resize(std::min<std::size_t>(parents.size(), member.depth + 1));
        auto *child = new QTreeWidgetItem(parents.back(),
                                          {(differs ? "~ " : "") + name, offsetOf(before), offsetOf(after),
                                           isUsed  ? BindingTable::tr("yes")
                                           : after ? BindingTable::tr("no")
                                                   : ""});
        parents.push_back(child);
        child->setData(0, nodeRole, row.data(0, nodeRole));
        child->setToolTip(0, plainTooltip(name));
        tint(*child, differs ? theme.changed : isUsed ? theme.text : theme.dimText);
        anyDiffers |= differs;
    }
    return anyDiffers;
}

} // namespace

BindingTable::BindingTable() {
    setNames(*this, "bindings", tr("Bindings"));
    setHeaderLabels({tr("Resource"), tr("Before"), tr("After"), tr("Used")});
    for (const int column : {1, 2})
        headerItem()->setToolTip(column, tr("(set, binding) of a resource, and the byte offset of a member"));
    setUniformRowHeights(true);
    setIndentation(12);
    setTextElideMode(Qt::ElideMiddle);
    setExpandsOnDoubleClick(false);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    connect(this, &QTreeWidget::itemClicked, this, &BindingTable::choose);
}

void BindingTable::present(const ResourceGraph &graph, const Theme &theme) {
    clear();
    const std::vector<int> order = graph.resourcesInOrder();
    int rows = static_cast<int>(order.size());
    for (const int index : order) {
        const ResourceNode &node = graph.nodes[index];
        const QStringList words = rowsOf(node);
        const QString after = node.change == ResourceChange::Split     ? tr("split")
                              : node.change == ResourceChange::Removed ? tr("dropped")
                                                                       : bindingText(node.after);
        auto *row = new QTreeWidgetItem(this, {words.front(), bindingText(node.before),
                                               after + (node.collides ? " !" : ""),
                                               !node.after           ? ""
                                               : node.uses.touches() ? tr("yes")
                                                                     : tr("no")});
        row->setData(0, nodeRole, index);
        for (int column = 0; column < columnCount(); ++column)
            row->setToolTip(column, plainTooltip(words.join('\n')));
        if (node.changeKind != ChangeKind::Same)
            tint(*row, theme.of(node.changeKind));
        if (node.collides)
            row->setForeground(2, theme.removed);
        row->setExpanded(addMembers(*row, node, theme));
        rows += static_cast<int>(node.resource().members.size());
    }
    // Names need the room, so Before is shown only if it says something of its own.
    bool anyDiffers = false;
    for (QTreeWidgetItemIterator row(this); *row; ++row)
        anyDiffers |= !(*row)->text(2).startsWith((*row)->text(1));
    setColumnHidden(1, !anyDiffers);
    headerItem()->setText(2, anyDiffers ? tr("After") : tr("Place"));
    if (rows <= maxExpandedRows)
        expandAll();
    if (order.empty())
        (new QTreeWidgetItem(this, {tr("No resources")}))->setFlags(Qt::NoItemFlags);
}

void BindingTable::choose(const QTreeWidgetItem *row) {
    if (const QVariant node = row->data(0, nodeRole); node.isValid())
        emit resourceActivated(node.toInt());
}

void BindingTable::keyPressEvent(QKeyEvent *event) {
    if (currentItem() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        choose(currentItem());
    else
        QTreeWidget::keyPressEvent(event);
}

} // namespace irscope
