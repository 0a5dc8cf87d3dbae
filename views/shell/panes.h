/// The window's docks: where they go, how wide they are, and what the names of panes in documents refer to.
#pragma once

#include <QList>
#include <QObject>

#include <optional>

class QDockWidget;
class QMainWindow;

namespace irscope {

class Inspector;
class PassPane;

class Panes : public QObject {
public:
    /// Docks the passes at the left and the inspector at the right.
    Panes(QMainWindow &window, PassPane &passes, Inspector &inspector);

    [[nodiscard]] const QList<QDockWidget *> &docks() const { return docks_; }
    [[nodiscard]] QDockWidget &passesDock() const { return *docks_[0]; }
    [[nodiscard]] QDockWidget &inspectorDock() const { return *docks_[1]; }
    /// Adds a hidden dock below the views.
    void addBelow(const char *name, const QString &title, QWidget *content);
    /// Returns the name and title of each dock and of each page of the inspector.
    [[nodiscard]] QList<std::pair<QString, QString>> titles() const;
    /// Shows a dock, a page of the inspector, or a mode of the pass list. Ignores an unknown name.
    void show(const QString &name);

    /// Hides the docks until `showForInput`.
    void hideUntilInput();
    /// Shows the docks again, in the saved layout if `restores` and there is one, else at their default
    /// widths.
    void showForInput(bool restores);

private:
    QDockWidget *addDock(const char *name, const QString &title, Qt::DockWidgetArea area, QWidget *content);
    void widenInspector(int pixels);

    QMainWindow &window_;
    PassPane &passes_;
    Inspector &inspector_;
    QList<QDockWidget *> docks_;
    QList<QDockWidget *> awaitingInput_; ///< The docks that are hidden only because no input is open.
    std::optional<int> usualWidth_;      ///< The inspector's width before its output widened it.
};

} // namespace irscope
