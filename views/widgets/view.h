/// The base class of the central tabs. A view shows the selection, and refreshes only while it is visible.
#pragma once

#include "workspace/selection.h"

#include <QWidget>

namespace irscope {

class View : public QWidget {
    Q_OBJECT

public:
    /// Puts the cursor in the view's search field, if it has one.
    virtual void startFind() {}
    /// Returns true while the view is still computing its content.
    [[nodiscard]] virtual bool isBusy() const { return false; }

signals:
    /// Emitted when an action that the user started in this view fails.
    void failed(const QString &message);

protected:
    explicit View(Selection &selection);

    /// Updates the view to show the selected function and step.
    virtual void refresh() = 0;
    /// Refreshes now if the view is visible, else when it next is.
    void invalidate();
    /// Creates a checkable action that is saved in QSettings under `name`, and refreshes the view.
    [[nodiscard]] QAction *makeOption(const char *name, const QString &text, const QString &tip,
                                      bool initially);
    void showEvent(QShowEvent *) override;

    Selection &selection_;

private:
    bool stale_ = true;
};

} // namespace irscope
