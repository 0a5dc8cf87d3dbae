/// The rows of the Modules pane: a project's entries, and the modules of the command that is open.
#pragma once

#include "model/record.h"
#include "workspace/projects/project.h"

#include <QStandardItemModel>

#include <optional>

namespace irscope {

/// With a project, the open entry has its modules as children. Without one they are the top-level rows.
class ModuleModel : public QStandardItemModel {
public:
    [[nodiscard]] const std::shared_ptr<const Project> &project() const { return project_; }
    void setProject(std::shared_ptr<const Project> project);
    /// Lists the modules of the open command, which is this entry of the project. Returns the open row.
    QModelIndex setOpen(std::size_t entry, const record::Modules &modules);

    [[nodiscard]] ModulePlace placeAt(const QModelIndex &index) const;

    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;

private:
    std::shared_ptr<const Project> project_;
    QPersistentModelIndex openEntry_;
};

} // namespace irscope
