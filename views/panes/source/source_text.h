/// Draws a source file with line numbers, how many instructions each line has become, and the lines that are
/// lit.
#pragma once

#include "views/widgets/appearance.h"

#include <QAbstractScrollArea>

#include <map>

namespace irscope {

class SourceText : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// Lines count from 1.
    struct Marks {
        std::map<int, int> instructions;
        std::map<int, int> highlighted; ///< For each lit line, the column to point at, or 0.
    };

    explicit SourceText(const Appearance &appearance);

    /// Only the lines in view are ever decoded, so a file of any size shows at once.
    void setText(QByteArray text);
    void setMarks(Marks marks);
    [[nodiscard]] const Marks &marks() const { return marks_; }
    /// Scrolls only if the line is out of view.
    void reveal(int line);
    /// Without its line end.
    [[nodiscard]] QByteArray line(int number) const;
    /// In the viewport.
    [[nodiscard]] QRect rectOf(int line) const;

    [[nodiscard]] QSize sizeHint() const override { return {600, 200}; }

signals:
    void chosen(int line);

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
    std::vector<qsizetype> starts_{0}; ///< Of each line, and of the one that would follow.
    int longest_ = 0;
    Marks marks_;
    int wanted_ = 0; ///< The line to reveal once there is room to tell whether it is in view.
};

} // namespace irscope
