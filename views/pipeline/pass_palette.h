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
    PassPalette(std::vector<CataloguedPass> passes, QWidget *parent);

signals:
    void picked(const irscope::CataloguedPass &pass);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void search(const QString &text);

    std::vector<CataloguedPass> passes_;
    QTreeWidget *list_;
};

} // namespace irscope
