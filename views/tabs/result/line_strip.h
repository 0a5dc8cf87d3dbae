/// The strip below the Result tab's columns, which follows a source line: the steps that touched it, as
/// links.
#pragma once

#include "analysis/history/line_history.h"
#include "client/background.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QTextBrowser>

namespace irscope {

class LineStrip : public QTextBrowser {
    Q_OBJECT

public:
    struct FollowedLine {
        SourceFile file;
        std::uint32_t line = 0;
        bool operator==(const FollowedLine &) const = default;
    };

    LineStrip(const Document &document, Selection &selection, const Appearance &appearance);

    /// Starts to work out the line's history in the background. Without a line, the strip shows `hint`.
    void follow(std::optional<FollowedLine> line);
    void setHint(const QString &hint);
    /// Sets the places to list first: those of the selected instruction, innermost first.
    void setPlaces(std::span<const SourceLocation> places, const std::vector<SourceFile> &files);
    /// Returns the histories of the followed line, once `isBusy` is false.
    [[nodiscard]] const std::vector<LineHistory> &histories() const { return histories_; }
    [[nodiscard]] bool isBusy() const { return job_.isRunning(); }

signals:
    void historiesArrived();
    void placeChosen(const SourceLocation &place);
    void eventChosen(ValueId function, const LineHistory::Event &event);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    struct Snapshot;

    void startJob();
    void showPage();
    void fitHeight();
    [[nodiscard]] QString stepsOf(std::size_t history) const;
    [[nodiscard]] QString link(const QString &target, const QString &text) const;
    void openLink(const QUrl &url);

    Selection &selection_;
    const Appearance &appearance_;
    std::shared_ptr<Snapshot> snapshot_; ///< Only one job at a time may use it.
    Job<std::vector<LineHistory>> job_;
    std::optional<FollowedLine> line_;
    bool isOutdated_ = false; ///< True if the running job's result is no longer wanted.
    std::vector<LineHistory> histories_;
    std::vector<std::pair<SourceLocation, QString>> places_;
    QString hint_;
    QString page_;
};

} // namespace irscope
