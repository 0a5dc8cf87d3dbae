/// The controls for a document's settings, other than the pipeline tree.
#pragma once

#include "document/document.h"

class QComboBox;
class QMenu;
class QToolBar;

namespace irscope {

class RunControls : public QObject {
    Q_OBJECT

public:
    /// Adds the preset and target combo boxes to the toolbar, and the other controls to the menu.
    RunControls(Document &document, QToolBar &toolbar, QMenu &menu);

private:
    void addSwitch(QMenu &menu, const QString &text, bool Settings::*field);
    void askForFlags(QWidget *window);
    void showSettings();

    Document &document_;
    QComboBox *presets_;
    QComboBox *targets_;
    QAction *flags_ = nullptr;
    QAction *spirvPasses_ = nullptr;
};

} // namespace irscope
