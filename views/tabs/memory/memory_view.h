/// The Memory tab: each buffer's placement (stack, heap, ...) and live ranges, and how the step changed them.
#pragma once

#include "render/memory/rows.h"
#include "views/widgets/appearance.h"
#include "views/widgets/view.h"

#include <QTimer>

class QLabel;

namespace irscope {

class MemoryPane;

class MemoryView : public View {
    Q_OBJECT

public:
    MemoryView(const Document &document, Selection &selection, const Appearance &appearance);

    [[nodiscard]] bool isBusy() const override { return rebuildTimer_.isActive(); }

protected:
    void refresh() override;

private:
    [[nodiscard]] QWidget *makeToolbar();
    [[nodiscard]] MemoryOrder order() const;
    [[nodiscard]] QString whyNoChart() const;
    void rebuild();
    void showNothing(const QString &message);
    void findName(bool next);
    void showMenu(QPointF point, QPoint globalPos);
    void exportPicture();

    const Document &document_;
    const Appearance &appearance_;
    MemoryPane *pane_;
    QLabel *summary_;
    QAction *showsChanges_ = nullptr;
    QAction *onlyChanges_ = nullptr;
    QAction *largestFirst_ = nullptr;
    QAction *wideBlocks_ = nullptr;
    QTimer rebuildTimer_;
    bool traceWasReplaced_ = false;
};

} // namespace irscope
