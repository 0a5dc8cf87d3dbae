/// Shows the command that compiles the document's input, and lets the user edit and copy it.
#pragma once

#include "document/document.h"

#include <QWidget>

class QLineEdit;
class QToolButton;

namespace irscope {

/// A source file has fields for its compiler and flags, and a compiler's command has one for all of it. Enter
/// applies a field as an undoable change, and Escape restores it.
class CommandBar : public QWidget {
    Q_OBJECT

public:
    explicit CommandBar(Document &document);

    [[nodiscard]] QSize sizeHint() const override {
        return {32 * fontMetrics().height(), QWidget::sizeHint().height()};
    }
    /// Gives the keyboard focus to the field that takes flags.
    void focusFlags();
    /// Opens the list of installed compilers.
    void offerCompilers();

signals:
    /// Emitted when the user has applied or restored a field.
    void editingFinished();
    void commandCopied();
    void failed(const QString &message);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    using Words = std::vector<std::string>;

    QLineEdit *addField(const char *name, const QString &title, std::function<void(const QString &)> apply);
    void setCommand(const Words &command);
    void refresh();
    void restore();
    /// Returns the command in use as a line for a shell, with its folder and environment.
    [[nodiscard]] QString shellLine() const;

    Document &document_;
    QLineEdit *compiler_;
    QToolButton *compilers_;
    QLineEdit *command_;
    QLineEdit *flags_;
    QToolButton *copy_;
};

} // namespace irscope
