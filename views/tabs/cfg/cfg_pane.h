/// A canvas with one control-flow graph. Between steps it keeps the view in place and animates the blocks.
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
        std::shared_ptr<const Comparison> comparison; ///< Owns the lines that the CfgDiff points to.
        CfgDiff cfg;
        Graph graph;
        Geometry geometry;
        std::vector<Geometry::Region> shadedRegions;
    };

    CfgPane(Selection &selection, const Appearance &appearance);

    void present(std::shared_ptr<const Comparison> comparison, CfgDiff cfg, LayoutEngine engine);
    void showNothing(const QString &reason);
    void setAnimated(bool animated) { animated_ = animated; }
    void setDominatorsShown(bool shown);

    [[nodiscard]] std::shared_ptr<const Picture> picture() const { return picture_; }
    [[nodiscard]] bool isBusy() const { return layoutRunner_.isBusy() || isAnimating(); }
    [[nodiscard]] bool isAnimating() const { return animation_.state() == QAbstractAnimation::Running; }
    /// Returns the index of the block at a point, or -1.
    [[nodiscard]] int blockAt(QPointF inPicture) const;
    void revealSelection();

private:
    void showPicture(std::shared_ptr<const Picture> next);
    /// Returns, for each block of `next`, its index in the current picture, or -1.
    [[nodiscard]] std::vector<int> previousIndices(const Picture &next) const;
    [[nodiscard]] AccessibleItems::Item accessibleBlock(int index) const;
    void moveSelection(int across, int down);
    void paint(QPainter &painter, const QRectF &visible, double zoom) const;
    [[nodiscard]] CfgHit hitAt(QPointF inPicture) const;

    Selection &selection_;
    LayoutRunner layoutRunner_;
    std::shared_ptr<const Picture> picture_;
    bool sameTrace_ = false; ///< True if the picture's ids belong to the current trace.
    ValueId function_{};
    bool animated_ = true;
    bool showsDominators_ = false;
    std::vector<int> dominators_;
    QVariantAnimation animation_;
    std::vector<Rect> animationStart_;
};

} // namespace irscope
