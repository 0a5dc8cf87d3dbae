/// A control-flow graph as a picture: the room that it needs, and how it is drawn.
#pragma once

#include "model/geometry.h"
#include "render/image.h"
#include "render/text/code.h"

#include <QRectF>

#include <span>

namespace irscope {

/// Sizes come from character counts, so they are the same on every machine and need no font.
[[nodiscard]] Graph measure(const CfgDiff &flow);

/// How a picture is being looked at.
struct CfgPaintOptions {
    QRectF visible; ///< In the geometry's coordinates; empty for all of it.
    /// Zoomed out, blocks show only their titles, and then nothing.
    double zoom = 1;
    int selected = -1;
    ValueId highlighted{};
    std::span<const int> dominators; ///< The immediate one of each block, if they are to be shown.
    /// While blocks glide to their places: where each is now, and how far the glide has got, from 0 to 1.
    std::span<const Rect> animatedRects;
    double progress = 1;
};

void paintCfg(QPainter &painter, const CfgDiff &flow, const Geometry &geometry, const Theme &theme,
              const CfgPaintOptions &look = {});

/// It refers to the flow and the geometry.
[[nodiscard]] Drawing drawingOf(const CfgDiff &flow, const Geometry &geometry, const Theme &theme);

/// What is at a point of a block, measured from the block's top left corner.
struct CfgHit {
    const Line *line = nullptr;
    const Reference *reference = nullptr;
};

[[nodiscard]] CfgHit hitTest(const CfgBlock &block, QPointF point);

/// A block's title and rows as plain text.
[[nodiscard]] QStringList plainRows(const CfgBlock &block);

} // namespace irscope
