/// The History pane: the life of the selected value, with a link to each step and to each value in it.
#pragma once

#include "diff/history.h"
#include "document/selection.h"
#include "views/common/appearance.h"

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
    void study(ValueId value);
    [[nodiscard]] QString pageOf(const History &history);
    [[nodiscard]] QString linkTo(const History::Spot &spot, const QString &html);

    Selection &selection_;
    const Appearance &appearance_;
    QTimer due_; ///< A click on a link changes the selection several times.
    std::optional<Ledger> ledger_;
    ValueId value_{};
    StepIndex born_{}; ///< Tells apart the lives of one id.
    History history_;
    std::vector<History::Spot> links_;
    QString page_;
};

} // namespace irscope
