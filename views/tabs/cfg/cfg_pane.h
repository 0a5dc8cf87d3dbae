/// One control-flow graph on a canvas. From step to step it keeps the user's bearings.
#pragma once

#include "render/cfg/picture.h"
#include "views/widgets/canvas.h"
#include "views/widgets/layout_runner.h"
#include "workspace/selection.h"

#include <QVariantAnimation>

namespace irscope {

class CfgPane : public Canvas {
    Q_OBJECT

public:
    struct Picture {
        std::shared_ptr<const Comparison> comparison; ///< The flow points into it.
        CfgDiff cfg;
        Graph graph;
        Geometry geometry;
    };

    CfgPane(Selection &selection, const Appearance &appearance);

    void present(std::shared_ptr<const Comparison> comparison, CfgDiff flow, LayoutEngine engine);
    void showNothing(const QString &reason);
    void setAnimated(bool animated) { animated_ = animated; }
    void setDominatorsShown(bool shown);

    /// Null while there is none.
    [[nodiscard]] std::shared_ptr<const Picture> picture() const { return picture_; }
    [[nodiscard]] bool isBusy() const { return layouter_.isBusy() || isAnimating(); }
    [[nodiscard]] bool isAnimating() const { return animation_.state() == QAbstractAnimation::Running; }
    /// -1 for none.
    [[nodiscard]] int blockAt(QPointF inPicture) const;
    void revealSelection();

private:
    void arrive(std::shared_ptr<const Picture> next);
    /// For each block of `next`, the same block in the present picture, or -1.
    [[nodiscard]] std::vector<int> predecessorsIn(const Picture &next) const;
    void walk(int across, int down);
    void paint(QPainter &painter, const QRectF &visible, double zoom) const;
    [[nodiscard]] CfgHit hitAt(QPointF inPicture) const;

    Selection &selection_;
    const Appearance &appearance_;
    LayoutRunner layouter_;
    std::shared_ptr<const Picture> picture_;
    bool sameTrace_ = false; ///< Whether the picture's ids still mean anything.
    ValueId function_{};
    bool animated_ = true;
    bool showsDominators_ = false;
    std::vector<int> dominators_;
    QVariantAnimation animation_;
    std::vector<Rect> animationStart_;
};

} // namespace irscope
