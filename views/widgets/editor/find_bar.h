/// The editor's bar for finding and replacing text.
#pragma once

#include <QWidget>

class QAction;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace irscope {

class FindBar : public QWidget {
    Q_OBJECT

public:
    explicit FindBar(QPlainTextEdit &editor);

    /// Shows the bar, with the editor's selected text as the text to find.
    void start(bool replaces);
    /// Hides the bar, and gives the focus back to the editor.
    void finish();
    /// Selects the next match, or for -1 the previous one. The search wraps around.
    void findNext(int direction);
    /// Returns the positions of the matches in a line, each with its length; none while the bar is hidden.
    [[nodiscard]] std::vector<std::pair<int, int>> matchesIn(const QString &line) const;

signals:
    /// The matches or the bar's size have changed.
    void changed();

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void findFrom(int position, int direction);
    void replace();
    void replaceAll();

    QPlainTextEdit &editor_;
    QLineEdit *find_;
    QLineEdit *replacement_;
    QLabel *outcome_;
    QWidget *replaceRow_;
    QAction *matchesCase_ = nullptr;
    QAction *matchesWords_ = nullptr;
};

} // namespace irscope
