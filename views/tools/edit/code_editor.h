/// A text editor for LLVM IR, with line numbers, syntax colours and an error marker.
#pragma once

#include "views/widgets/appearance.h"

#include <QPlainTextEdit>

namespace irscope {

class CodeEditor : public QPlainTextEdit {
public:
    explicit CodeEditor(const Appearance &appearance);

    /// Marks an error until the text changes, and goes there. Both count from 1; `column` is in bytes.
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
    int errorLine_ = 0;
};

} // namespace irscope
