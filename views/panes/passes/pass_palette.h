/// A dialog to search the available passes and pick one to add to the pipeline.
#pragma once

#include "model/pass_tree.h"

#include <QDialog>

class QTreeWidget;

namespace irscope {

class PassPalette : public QDialog {
    Q_OBJECT

public:
    /// Plugins do not list their passes, so with `hasPlugins` the dialog also accepts an unlisted name.
    PassPalette(std::vector<CataloguedPass> passes, bool hasPlugins, QWidget *parent);

signals:
    void passPicked(const irscope::CataloguedPass &pass);
    void pluginPassNamed(const QString &name);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void search(const QString &text);

    std::vector<CataloguedPass> passes_;
    bool hasPlugins_;
    QTreeWidget *list_;
};

} // namespace irscope
