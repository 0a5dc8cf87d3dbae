/// Shows the text of a note, with its code marked, in a box that is as tall as the text.
#pragma once

#include <QTextEdit>

namespace irscope {

class Appearance;

class NoteText : public QTextEdit {
public:
    struct Content {
        QString lead; ///< Bold words before the text.
        QString text; ///< Each line is a paragraph. The only markup is a pair of backticks around code.
        QString warning;
        bool operator==(const Content &) const = default;
    };

    explicit NoteText(const Appearance &appearance);

    void setContent(Content content);

    [[nodiscard]] QSize sizeHint() const override { return {0, height_}; }
    /// In a small window the text scrolls, and does not make the window taller.
    [[nodiscard]] QSize minimumSizeHint() const override { return {0, 0}; }

protected:
    void changeEvent(QEvent *event) override;

private:
    void write();
    void fit();

    const Appearance &appearance_;
    Content content_;
    int height_ = 0;
};

} // namespace irscope
