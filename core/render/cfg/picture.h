/// Measures, draws and hit-tests a control-flow graph (CFG).
#pragma once

#include "model/geometry.h"
#include "render/image.h"
#include "render/text/code.h"

#include <QRectF>

#include <span>

namespace irscope {

/// Returns the input for layout. Sizes come from character counts, so they depend on no font or machine.
[[nodiscard]] Graph measure(const CfgDiff &cfg);

/// The viewport, selection and animation state with which a CFG is drawn.
struct CfgPaintOptions {
    QRectF visible; ///< In the geometry's coordinates; empty for all of it.
    /// At low zoom, blocks show only their titles; at very low zoom, no text.
    double zoom = 1;
    int selected = -1;
    ValueId highlighted{};
    std::span<const int> dominators;           ///< Each block's immediate dominator; empty to draw none.
    std::span<const Geometry::Region> regions; ///< The loops to shade (loop_regions.h).
    /// During an animation: the current rectangle of each block, and the progress from 0 to 1.
    std::span<const Rect> animatedRects;
    double progress = 1;
};

void paintCfg(QPainter &painter, const CfgDiff &cfg, const Geometry &geometry, const Theme &theme,
              const CfgPaintOptions &options = {});

/// Returns the CFG as a Drawing, for export. `cfg` and `geometry` must outlive the result.
[[nodiscard]] Drawing drawingOf(const CfgDiff &cfg, const Geometry &geometry, const Theme &theme,
                                int selected = -1, ValueId highlighted = {});

/// The line and operand at a point, which is relative to the block's top left corner.
struct CfgHit {
    const Line *line = nullptr;
    const Reference *reference = nullptr;
};

[[nodiscard]] CfgHit hitTest(const CfgBlock &block, QPointF point);

[[nodiscard]] QStringList plainRows(const CfgBlock &block);

} // namespace irscope
