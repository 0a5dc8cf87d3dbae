/// The main window. It only places the views and connects them.
#pragma once

#include "views/panes/passes/listed_steps.h"
#include "views/shell/exporter.h"
#include "views/shell/opener.h"
#include "views/shell/source_buffer.h"
#include "views/shell/step_actions.h"
#include "views/shell/workbench.h"
#include "workspace/pending_move.h"

#include <QMainWindow>

class QStackedWidget;
class QTabWidget;

namespace irscope {

class Banner;
class Inspector;
class Panes;
class PassPane;
class Timeline;

class MainWindow : public QMainWindow, public Workbench {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    /// Opens the file, and goes to the step and function once the run has them. `opened` is called when the
    /// run has started. The limits in `options` also apply to files that are opened later.
    void open(const RunOptions &options, std::function<void()> opened = {});
    /// Starts without a file: in an editor the first time, and on the start page later.
    void openAtStart() { opener_.openAtStart(); }
    /// Restores the window's size, panes and theme, and saves them again when the window closes.
    void rememberLayout();
    /// Returns true while a run, a graph layout or other background work is in progress.
    [[nodiscard]] bool isBusy() const;
    /// Returns the run's failure, or else the last error shown.
    [[nodiscard]] std::optional<Failure> lastError() const;

    QWidget &frame() override { return *this; }
    QMenu &menu(Menu which) override { return *menus_.at(number(which)); }
    DocumentController &documents() override { return *documents_; }
    BaselineController &baselines() override { return *baselines_; }
    SourceBuffer &source() override { return source_; }
    RunCosts &costs() override { return *costs_; }
    FunctionList &functions() override { return *functions_; }
    QToolBar &toolbar() override { return *toolbar_; }
    [[nodiscard]] View &view(ViewKind kind) const override;
    [[nodiscard]] View &currentView() const override;
    void showView(const QString &name) override;
    [[nodiscard]] QString viewName() const override;
    QAction *addPane(const char *name, const QString &title, DockArea area, QWidget *content,
                     const QString &command, const QKeySequence &keys) override;
    [[nodiscard]] const QList<QDockWidget *> &panes() const override;
    [[nodiscard]] QList<std::pair<QString, QString>> paneTitles() const override;
    void showPane(const QString &name) override;
    void requireInput(QAction *action, std::optional<Capability> needed = {}) override;
    void waitFor(std::function<bool()> isBusy) override { busy_.push_back(std::move(isBusy)); }
    void showError(const QString &message) override;
    void showWarning(const QString &message) override;
    void offerRemedy(const QString &text, std::function<void()> act) override;
    void showStatus(const QString &message) override;

protected:
    void closeEvent(QCloseEvent *) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void makeCentre();
    void addView(View *view, const char *name, const QString &title);
    void makePanes();
    void makeMenus();
    void makeToolbar();
    void showDocument();
    /// `wanted_` calls these until they return true. The second clears `step` once it has selected it.
    bool selectFirstStepOf(const std::string &pass);
    bool selectWanted(std::optional<std::uint32_t> &step, const std::optional<std::string> &function);

    SourceBuffer source_{*this};
    ListedSteps steps_{selection};
    StepActions stepActions_{document, selection, steps_};
    Opener opener_{document, *this};
    Exporter exporter_{document, selection, *this};
    RunCosts *costs_ = nullptr;
    BaselineController *baselines_ = nullptr;
    DocumentController *documents_ = nullptr;
    Banner *banner_ = nullptr;
    QStackedWidget *pages_ = nullptr;
    QTabWidget *tabs_ = nullptr;
    Timeline *timeline_ = nullptr;
    QToolBar *toolbar_ = nullptr;
    FunctionList *functions_ = nullptr;
    QWidget *functionButton_ = nullptr;
    PassPane *passes_ = nullptr;
    Inspector *inspector_ = nullptr;
    Panes *panes_ = nullptr;
    QList<QMenu *> menus_;
    std::vector<std::function<bool()>> busy_;
    std::optional<PendingMove> wanted_; ///< Selects the place that the options or an example name.
    std::optional<Failure> error_;
    bool remembersLayout_ = false;
};

} // namespace irscope
