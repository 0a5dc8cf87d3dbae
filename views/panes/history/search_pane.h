/// The pane that searches the IR of all steps for a text, on a background thread.
#pragma once

#include "client/background.h"
#include "views/panes/history/search_match_model.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace irscope {

class SearchPane : public QWidget {
public:
    SearchPane(const Document &document, Selection &selection, const Appearance &appearance);

    void startTyping();
    [[nodiscard]] bool isBusy() const { return job_.isRunning(); }

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void showEvent(QShowEvent *) override;

private:
    [[nodiscard]] QWidget *makeTable();
    /// Searches again if the trace, the text or the scope has changed since the last search.
    void refresh();
    void start();
    void updateStatus();

    const Document &document_;
    Selection &selection_;
    SearchMatchModel *model_;
    QLineEdit *field_;
    QCheckBox *onlyFunction_;
    QLabel *status_;
    QTableView *table_ = nullptr;
    QString query_;                        ///< The text when Enter was last pressed.
    std::optional<TextSearch> lastSearch_; ///< Empty if nothing was searched in this trace.
    Job<std::vector<SearchMatch>> job_;
};

} // namespace irscope
