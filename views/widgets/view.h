/// A tab in the middle of the window. It shows the selection, and works only while it can be seen.
#pragma once

#include "workspace/selection.h"

#include <QWidget>

namespace irscope {

class View : public QWidget {
    Q_OBJECT

public:
    /// Puts the cursor in the view's search field, if it has one.
    virtual void startFind() {}
    /// Whether what it shows is still on its way.
    [[nodiscard]] virtual bool isBusy() const { return false; }

signals:
    /// Something the user asked of the view went wrong.
    void failed(const QString &message);

protected:
    explicit View(Selection &selection);

    /// Shows the selection's place.
    virtual void refresh() = 0;
    /// Refreshes now if the view is visible, else when it next is.
    void invalidate();
    /// A switch that is remembered under its name, and refreshes the view.
    [[nodiscard]] QAction *makeOption(const char *name, const QString &text, const QString &tip,
                                      bool initially);
    void showEvent(QShowEvent *) override;

    Selection &selection_;

private:
    bool stale_ = true;
};

} // namespace irscope
