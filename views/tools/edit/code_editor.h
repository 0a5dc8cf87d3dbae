/// A text field for LLVM IR, with line numbers, the Text view's colours, and a mark on a fault.
#pragma once

#include "views/widgets/appearance.h"

#include <QPlainTextEdit>

namespace irscope {

class CodeEditor : public QPlainTextEdit {
public:
    explicit CodeEditor(const Appearance &appearance);

    /// Puts the cursor there, and marks the place until the text changes. Both count from 1, columns in
    /// bytes.
    void markError(int line, int column);
    void goToLine(int line);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void restyle();
    void placeGutter();
    void paintGutter();
    void colour(QTextBlock block);

    const Appearance &appearance_;
    QWidget *gutter_;
    int faultyLine_ = 0;
};

} // namespace irscope
