/// A tinted strip at an editor's edge, with a message that wraps and optional buttons.
#pragma once

#include "views/widgets/editor/code_document.h"

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace irscope {

class MessageStrip : public QWidget {
public:
    MessageStrip(const char *name, QWidget *parent);

    /// Hides the strip if the notice has no text.
    void showNotice(const CodeDocument::Notice &notice, const QColor &background, const QColor &text);

    std::function<void()> clicked;

protected:
    void mousePressEvent(QMouseEvent *) override;

private:
    QLabel *label_;
    QBoxLayout *row_;
    QList<QWidget *> buttons_;
};

} // namespace irscope
