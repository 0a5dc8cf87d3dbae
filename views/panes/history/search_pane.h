/// The pane that searches the IR of all steps for a text, on a background thread.
#pragma once

#include "views/panes/history/search_match_model.h"

#include <QFutureWatcher>
#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace irscope {

class SearchPane : public QWidget {
public:
    SearchPane(const Document &document, Selection &selection, const Appearance &appearance);
    ~SearchPane() override;

    void startTyping();
    [[nodiscard]] bool isBusy() const { return watcher_ != nullptr; }

protected:
    void showEvent(QShowEvent *) override;

private:
    using Watcher = QFutureWatcher<std::shared_ptr<std::vector<SearchMatch>>>;

    [[nodiscard]] QWidget *makeTable();
    /// Searches again if the trace, the text or the scope has changed since the last search.
    void refresh();
    void start();
    void stop();
    void updateStatus();

    const Document &document_;
    Selection &selection_;
    SearchMatchModel *model_;
    QLineEdit *field_;
    QCheckBox *onlyFunction_;
    QLabel *status_;
    QString query_;                        ///< The text when Enter was last pressed.
    std::optional<TextSearch> lastSearch_; ///< Empty if nothing was searched in this trace.
    Watcher *watcher_ = nullptr;           ///< Watches the running search; null if there is none.
};

} // namespace irscope
