#include "views/panes/modules/module_model.h"

#include "views/widgets/widgets.h"

namespace irscope {
namespace {

QStandardItem *makeItem(const std::string &name) {
    auto *item = new QStandardItem(QString::fromStdString(name));
    item->setEditable(false);
    return item;
}

void setBold(QStandardItem &item, bool isBold) {
    QFont font;
    font.setBold(true);
    item.setData(isBold ? QVariant(font) : QVariant(), Qt::FontRole);
}

} // namespace

void ModuleModel::setProject(std::shared_ptr<const Project> project) {
    const bool hasSameRows = project && project_ && project->names == project_->names;
    project_ = std::move(project);
    if (hasSameRows)
        return;
    clear();
    if (!project_)
        return;
    QList<QStandardItem *> items;
    for (const std::string &name : project_->names)
        items << makeItem(name);
    invisibleRootItem()->appendRows(items);
}

QModelIndex ModuleModel::setOpen(std::size_t entry, const record::Modules &modules) {
    if (QStandardItem *old = itemFromIndex(openEntry_)) {
        old->removeRows(0, old->rowCount());
        setBold(*old, false);
    }
    QStandardItem *parent = project_ ? item(static_cast<int>(entry)) : invisibleRootItem();
    parent->removeRows(0, parent->rowCount());
    openEntry_ = parent->index();
    if (project_)
        setBold(*parent, true);
    QModelIndex open = parent->index();
    if (modules.all.size() < 2)
        return open;
    for (const record::CompilerModule &module : modules.all) {
        QStandardItem *unit = makeItem(module.name);
        parent->appendRow(unit);
        if (module.name == modules.chosen) {
            setBold(*unit, true);
            open = unit->index();
        }
    }
    return open;
}

ModulePlace ModuleModel::placeAt(const QModelIndex &index) const {
    if (project_ && !index.parent().isValid())
        return {static_cast<std::size_t>(index.row())};
    return {static_cast<std::size_t>(std::max(index.parent().row(), 0)),
            index.data().toString().toStdString()};
}

QVariant ModuleModel::data(const QModelIndex &index, int role) const {
    if (role != Qt::ToolTipRole || !index.isValid())
        return QStandardItemModel::data(index, role);
    const ModulePlace place = placeAt(index);
    return plainTooltip(QString::fromStdString(place.unit.empty() ? project_->names[place.entry] + '\n' +
                                                                        project_->entries[place.entry].file
                                                                  : place.unit));
}

} // namespace irscope
