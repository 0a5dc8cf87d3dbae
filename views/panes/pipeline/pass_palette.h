/// A dialog to search the catalogue and pick a pass.
#pragma once

#include "model/pass_tree.h"

#include <QDialog>

class QLineEdit;
class QTreeWidget;

namespace irscope {

class PassPalette : public QDialog {
    Q_OBJECT

public:
    /// Plugins do not list their passes, so with one loaded, a name that is not listed is offered too.
    PassPalette(std::vector<CataloguedPass> passes, bool hasPlugins, QWidget *parent);

signals:
    void picked(const irscope::CataloguedPass &pass);
    void named(const QString &name);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void search(const QString &text);

    std::vector<CataloguedPass> passes_;
    bool hasPlugins_;
    QTreeWidget *list_;
};

} // namespace irscope
