/// A button that names the selected function, and opens the list of functions.
#pragma once

#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QAbstractButton>

namespace irscope {

class FunctionList;

class FunctionButton : public QAbstractButton {
    Q_OBJECT

public:
    FunctionButton(const Selection &selection, const Appearance &appearance, FunctionList &list);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override {
        return sizeHint().boundedTo({80, QWIDGETSIZE_MAX});
    }

protected:
    void paintEvent(QPaintEvent *) override;

private:
    void refresh();

    const Selection &selection_;
    const Appearance &appearance_;
    QString name_;
    QString note_; ///< How many functions differ from the baseline.
};

} // namespace irscope
