/// The pane that searches all steps for a text, on a thread of its own.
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
    /// Searches again if the trace, the text or the scope is not that of the results.
    void refresh();
    void start();
    void stop();
    void report();

    const Document &document_;
    Selection &selection_;
    SearchMatchModel *model_;
    QLineEdit *field_;
    QCheckBox *onlyFunction_;
    QLabel *status_;
    QString wanted_;                  ///< The text at the last Enter.
    std::optional<TextSearch> asked_; ///< None if nothing was searched in this trace.
    Watcher *watcher_ = nullptr;      ///< Of the search that is under way.
};

} // namespace irscope
