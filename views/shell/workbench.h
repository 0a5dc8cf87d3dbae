/// The interface through which features add panes and menu items to the main window.
#pragma once

#include "model/capabilities.h"
#include "model/view_kind.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <optional>

class QAction;
class QDockWidget;
class QKeySequence;
class QMenu;
class QToolBar;
class QWidget;

namespace irscope {

class BaselineController;
class DocumentController;
class FunctionList;
class RunCosts;
class SourceBuffer;
class View;

class Workbench {
public:
    enum class Menu : std::uint8_t { File, Edit, Pipeline, Step, Investigate, View, Help };
    /// Where a pane goes: into the inspector, as a page below the step's details, or in a dock below the
    /// views.
    enum class DockArea : std::uint8_t { Side, Below };

    virtual ~Workbench() = default;

    /// Returns the parent widget for dialogs.
    [[nodiscard]] virtual QWidget &frame() = 0;
    /// Returns the parent for a feature's other objects. It is destroyed before the document.
    [[nodiscard]] QObject &owner() { return owner_; }
    [[nodiscard]] virtual QMenu &menu(Menu which) = 0;
    [[nodiscard]] virtual DocumentController &documents() = 0;
    [[nodiscard]] virtual BaselineController &baselines() = 0;
    [[nodiscard]] virtual SourceBuffer &source() = 0;
    [[nodiscard]] virtual RunCosts &costs() = 0;
    [[nodiscard]] virtual FunctionList &functions() = 0;
    [[nodiscard]] virtual QToolBar &toolbar() = 0;

    [[nodiscard]] virtual View &view(ViewKind kind) const = 0;
    [[nodiscard]] virtual View &currentView() const = 0;
    /// Like `showPane`, does nothing for an unknown name.
    virtual void showView(const QString &name) = 0;
    [[nodiscard]] virtual QString viewName() const = 0;
    /// Adds a hidden pane, and an item `command` in the Investigate menu that shows it. Returns the
    /// item.
    virtual QAction *addPane(const char *name, const QString &title, DockArea area, QWidget *content,
                             const QString &command, const QKeySequence &keys) = 0;
    [[nodiscard]] virtual const QList<QDockWidget *> &panes() const = 0;
    /// Returns the name and the title of each dock and of each page of the inspector.
    [[nodiscard]] virtual QList<std::pair<QString, QString>> paneTitles() const = 0;
    virtual void showPane(const QString &name) = 0;
    /// Enables `action` only while an input is open that has the `needed` capability. If the input lacks it,
    /// the tooltip says why.
    virtual void requireInput(QAction *action, std::optional<Capability> needed = {}) = 0;
    /// Registers a callback. Screenshots and tests wait for as long as it returns true.
    virtual void waitFor(std::function<bool()> isBusy) = 0;

    virtual void showError(const QString &message) = 0;
    virtual void showWarning(const QString &message) = 0;
    /// Adds a button to the error or warning that is shown.
    virtual void offerRemedy(const QString &text, std::function<void()> act) = 0;
    /// Shows a message in the status bar for a few seconds.
    virtual void showStatus(const QString &message) = 0;

    Document document;
    Selection selection{document};
    Appearance appearance;

private:
    QObject owner_;
};

} // namespace irscope
