/// What the window offers to the features that are placed in it.
#pragma once

#include "views/widgets/appearance.h"
#include "workspace/selection.h"

class QAction;
class QDockWidget;
class QMenu;
class QWidget;

namespace irscope {

class View;

class Workbench {
public:
    enum class Menu : std::uint8_t { File, Edit, Pipeline, Step, Investigate, View, Help };
    /// A pane shares the place of "This step", as a tab, or lies under the views.
    enum class DockArea : std::uint8_t { Side, Below };

    virtual ~Workbench() = default;

    /// The parent for dialogs.
    [[nodiscard]] virtual QWidget &frame() = 0;
    /// The parent for all else that a feature keeps. It goes before the document does.
    [[nodiscard]] QObject &owner() { return owner_; }
    [[nodiscard]] virtual QMenu &menu(Menu which) = 0;

    /// The name is the one that --view takes.
    virtual void addView(View *view, const char *name, const QString &title) = 0;
    virtual void showView(const QString &name) = 0;
    [[nodiscard]] virtual QString viewName() const = 0;
    /// It is closed until `showPane`, or the View menu, opens it.
    virtual QDockWidget *addPane(const char *name, const QString &title, DockArea place,
                                 QWidget *content) = 0;
    virtual void showPane(const QString &name) = 0;
    /// Makes an action that needs an input enabled only while there is one. With `needsRun` a log will not
    /// do, and the action then says why.
    virtual void requireInput(QAction *action, bool needsRun) = 0;
    /// Screenshots and tests wait for as long as this holds.
    virtual void waitFor(std::function<bool()> isBusy) = 0;

    virtual void showError(const QString &message) = 0;
    virtual void showWarning(const QString &message) = 0;
    /// For a few seconds, in the status bar.
    virtual void showStatus(const QString &message) = 0;

    Document document;
    Selection selection{document};
    Appearance appearance;

private:
    QObject owner_;
};

// Each puts one feature into the window, and is defined in that feature's folder.
void addHelp(Workbench &workbench);
void addHtmlExport(Workbench &workbench);
void addMemory(Workbench &workbench);
void addHistory(Workbench &workbench);
void addComparing(Workbench &workbench);
void addBisecting(Workbench &workbench);
void addEditing(Workbench &workbench);
void addSource(Workbench &workbench);
void addPassTable(Workbench &workbench);
void addPlugins(Workbench &workbench);
void addCodeGeneration(Workbench &workbench);
void addLessons(Workbench &workbench);
void addDocuments(Workbench &workbench); ///< After addComparing.

} // namespace irscope
