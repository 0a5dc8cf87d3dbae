/// The Memory tab: where each buffer of the function lives, for how long, and what the step did to that.
#pragma once

#include "render/memory/rows.h"
#include "views/widgets/appearance.h"
#include "views/widgets/view.h"

#include <QTimer>

class QLabel;
class QLineEdit;

namespace irscope {

class MemoryPane;

class MemoryView : public View {
    Q_OBJECT

public:
    MemoryView(const Document &document, Selection &selection, const Appearance &appearance);

    void startFind() override;
    [[nodiscard]] bool isBusy() const override { return pending_.isActive(); }

signals:
    /// The selection is now on something that the user wants to read.
    void showTextRequested();

protected:
    void refresh() override;

private:
    [[nodiscard]] QWidget *makeToolbar();
    [[nodiscard]] MemoryOrder order() const;
    [[nodiscard]] QString whyNothing() const;
    void rebuild();
    void showNothing(const QString &message);
    void seek(bool next);
    void showMenu(QPointF point, QPoint onDesktop);
    void exportPicture();

    const Document &document_;
    const Appearance &appearance_;
    MemoryPane *pane_;
    QLabel *summary_;
    QLineEdit *find_ = nullptr;
    QAction *showsChanges_ = nullptr;
    QAction *onlyChanges_ = nullptr;
    QAction *largestFirst_ = nullptr;
    QAction *roomy_ = nullptr;
    QTimer pending_;
    bool isOfOldTrace_ = false;
};

} // namespace irscope
