/// A widget that draws a source file with line numbers, instruction counts and highlighted lines.
#pragma once

#include "views/widgets/appearance.h"

#include <QAbstractScrollArea>

#include <map>

namespace irscope {

class SourceText : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// Instruction counts and highlights by line number, which starts at 1.
    struct Marks {
        std::map<int, int> instructions;
        std::map<int, int> highlighted; ///< Maps a highlighted line to the column to underline, or 0.
    };

    explicit SourceText(const Appearance &appearance);

    /// Sets the UTF-8 text. Only visible lines are decoded, so a large file shows at once.
    void setText(QByteArray text);
    void setMarks(Marks marks);
    [[nodiscard]] const Marks &marks() const { return marks_; }
    void reveal(int line); ///< Scrolls to the line if it is out of view.
    /// Returns a line's text without its line ending.
    [[nodiscard]] QByteArray line(int number) const;
    /// Returns a line's rectangle in viewport coordinates.
    [[nodiscard]] QRect rectOf(int line) const;

    [[nodiscard]] QSize sizeHint() const override { return {600, 200}; }

signals:
    void lineActivated(int line);

protected:
    void paintEvent(QPaintEvent *) override;
    void resizeEvent(QResizeEvent *) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    [[nodiscard]] int lineCount() const { return std::ssize(starts_) - 1; }
    [[nodiscard]] int rowHeight() const;
    void fitScrollBars();

    const Appearance &appearance_;
    QByteArray text_;
    std::vector<qsizetype> starts_{0}; ///< The offset of each line, and one past the last line.
    int longest_ = 0;
    Marks marks_;
    int lineToReveal_ = 0; ///< The line last passed to reveal(), which is revealed again after a resize.
};

} // namespace irscope
