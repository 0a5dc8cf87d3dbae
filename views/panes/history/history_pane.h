/// The inspector's History page: lists the steps that created, changed or removed the selected value, with
/// links.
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
    /// Recomputes the history if the value is a different one, or if more steps have been indexed.
    void loadHistory(ValueId value);
    [[nodiscard]] QString pageOf(const History &history);
    [[nodiscard]] QString linkTo(const History::ValueState &valueState, const QString &html);

    Selection &selection_;
    const Appearance &appearance_;
    QTimer refreshTimer_; ///< Merges refreshes, since a click on a link changes the selection several times.
    std::optional<BlameIndex> blameIndex_;
    ValueId value_{};
    StepIndex createdAt_{}; ///< Distinguishes values that have the same id at different steps.
    History history_;
    std::vector<History::ValueState> links_;
    QString page_;
};

} // namespace irscope
