/// The table of bindings before and after, with the offsets of each resource's members beneath it.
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
    /// The user has clicked a resource or one of its members, or pressed Enter on it.
    void chosen(int node);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void choose(const QTreeWidgetItem *row);
};

} // namespace irscope
