/// The controls for a document's settings, other than the pipeline tree.
#pragma once

#include "document/document.h"

class QComboBox;
class QMenu;
class QToolBar;

namespace irscope {

template <class Field>
struct Setting;

class RunControls : public QObject {
public:
    /// Adds the target to the toolbar, the preset to the start of `passBar`, and the other controls to the
    /// menu.
    RunControls(Document &document, QToolBar &toolbar, QToolBar &passBar, QMenu &menu);

private:
    /// Adds the menu entry for a row of the table of settings.
    template <class Field>
    void addControl(QMenu &menu, QWidget &parent, const Setting<Field> &setting);
    void showSettings();

    Document &document_;
    QComboBox *presets_;
    QComboBox *targets_;
};

} // namespace irscope
