/// A bar above the views that names the steps or runs being compared, and counts the changed instructions.
#pragma once

#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QWidget>

namespace irscope {

class LocationBar : public QWidget {
    Q_OBJECT

public:
    LocationBar(Selection &selection, const Appearance &appearance);

    [[nodiscard]] QSize sizeHint() const override { return {200, fontMetrics().height() + 12}; }

protected:
    void paintEvent(QPaintEvent *) override;

private:
    [[nodiscard]] QString title() const;

    Selection &selection_;
    const Appearance &appearance_;
};

} // namespace irscope
