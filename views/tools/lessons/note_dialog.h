/// The dialog for editing a note's title and text.
#pragma once

#include "document/notebook.h"

#include <QDialog>

class QComboBox;
class QLineEdit;
class QPlainTextEdit;

namespace irscope {

class Workbench;

class NoteDialog : public QDialog {
public:
    /// The dialog deletes itself when it is closed.
    NoteDialog(Workbench &workbench, const QString &heading, Note note);

    [[nodiscard]] Note note() const;

private:
    Note note_;
    QLineEdit *title_;
    QPlainTextEdit *text_;
    QComboBox *pane_;
};

} // namespace irscope
