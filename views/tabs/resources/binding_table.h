/// A table of each resource's descriptor set and binding, and its members' offsets, before and after.
#pragma once

#include "analysis/resources/graph.h"
#include "render/theme.h"

#include <QTreeWidget>

namespace irscope {

class BindingTable : public QTreeWidget {
    Q_OBJECT

public:
    BindingTable();

    void present(const ResourceGraph &graph, const Theme &theme);

signals:
    /// Emitted on a click or Enter on a resource or one of its members.
    void resourceActivated(int node);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void choose(const QTreeWidgetItem *row);
};

} // namespace irscope
