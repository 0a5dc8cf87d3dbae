/// The History pane: the life of the selected value, with a link to each step and to each value in it.
#pragma once

#include "analysis/history/history.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QTextBrowser>
#include <QTimer>

namespace irscope {

class HistoryPane : public QTextBrowser {
public:
    HistoryPane(Selection &selection, const Appearance &appearance);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void refresh();
    /// Works the history out anew if the value is another, or more of its life is known.
    void loadHistory(ValueId value);
    [[nodiscard]] QString pageOf(const History &history);
    [[nodiscard]] QString linkTo(const History::ValueState &spot, const QString &html);

    Selection &selection_;
    const Appearance &appearance_;
    QTimer due_; ///< A click on a link changes the selection several times.
    std::optional<BlameIndex> blameIndex_;
    ValueId value_{};
    StepIndex createdAt_{}; ///< Tells apart the lives of one id.
    History history_;
    std::vector<History::ValueState> links_;
    QString page_;
};

} // namespace irscope
