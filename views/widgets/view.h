/// The base class of the central tabs. A view shows the selection, and refreshes only while it is visible.
#pragma once

#include "render/image.h"
#include "workspace/selection.h"

#include <QWidget>

class QBoxLayout;
class QLineEdit;
class QToolBar;

namespace irscope {

class View : public QWidget {
    Q_OBJECT

public:
    /// Puts the cursor in the view's search field, if it has one.
    virtual void startFind();
    /// Adds an action on the selected value to the context menu, in the views that list instructions.
    virtual void addContextAction(QAction *) {}
    /// Returns true while the view is still computing its content.
    [[nodiscard]] virtual bool isBusy() const { return false; }

signals:
    /// Emitted when an action that the user started in this view fails.
    void failed(const QString &message);
    /// Asks the window to show what is selected in the Diff tab.
    void showTextRequested();

protected:
    explicit View(Selection &selection);

    /// Updates the view to show the selected function and step.
    virtual void refresh() = 0;
    /// Refreshes now if the view is visible, else when it next is.
    void invalidate();
    /// Creates a checkable action that is saved in QSettings under `name`, and refreshes the view.
    [[nodiscard]] QAction *makeOption(const char *name, const QString &text, const QString &tip,
                                      bool initially);
    /// Creates `find_`, the search field, at the end of a toolbar.
    void addFindField(QToolBar &bar, const char *name, const QString &title);
    /// Lays out the view, and returns the layout.
    QBoxLayout *setContent(QWidget *toolbar, QWidget *content);
    /// Asks for a file without blocking. Then calls `drawing` or `dot`, and writes it as SVG, PNG or DOT.
    void savePicture(const QString &name, std::function<Drawing()> drawing, std::function<std::string()> dot);
    void showEvent(QShowEvent *) override;

    Selection &selection_;
    QLineEdit *find_ = nullptr;

private:
    bool stale_ = true;
};

} // namespace irscope
