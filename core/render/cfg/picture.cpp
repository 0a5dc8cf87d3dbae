#include "render/cfg/picture.h"

#include "layout/traversal.h"
#include "render/cfg/loop_regions.h"
#include "render/routes.h"
#include "syntax/machine_text.h"

#include <QPainter>

#include <cmath>

namespace irscope {
namespace {

constexpr int fontPixels = 12;
constexpr double advance = 7.2;
constexpr double rowHeight = 16;
constexpr double titleHeight = 20;
constexpr double padding = 5;
constexpr double signWidth = 11;
constexpr int maxRowColumns = 64;
constexpr int maxTitleColumns = 48;
constexpr double zoomForText = 0.42;
constexpr double zoomForTitles = 0.1;
/// Below this zoom, as in a large graph's minimap, edges would hide the blocks.
constexpr double zoomForEdges = 0.004;

/// Returns the shown part of a line: its first row, without indent, and without unchanged metadata.
Cell cellOf(const CfgLine &row) {
    const std::string_view text = row.line->text;
    const std::size_t begin = std::min(text.find_first_not_of(' '), text.size());
    std::size_t end = std::min(text.find('\n'), text.size());
    if (!row.counterpart || row.line->language == Language::Assembly)
        end = std::clamp(endOfOperands(*row.line), begin, end);
    if (end - begin > maxRowColumns)
        end = begin + maxRowColumns - 1;
    return {row.line, row.counterpart, std::uint32_t(begin), std::uint32_t(end), row.mark, row.isAfter};
}

bool isCut(const Cell &cell) {
    return cell.end < cell.line->text.size() && cell.end != endOfOperands(*cell.line);
}

QString omission(const CfgLine &row) {
    return QStringLiteral("… %1 more").arg(row.omitted);
}

QString shortened(const QString &text, int columns) {
    return text.size() > columns ? text.left(columns - 1) + "…" : text;
}

QString titleOf(const CfgBlock &block) {
    return shortened(displayName(block.name), maxTitleColumns);
}

QString noteOf(const CfgBlock &block) {
    const bool noteSuffices = block.changeKind == ChangeKind::Same || block.changeKind == ChangeKind::Split ||
                              block.changeKind == ChangeKind::Merged;
    QStringList notes = {noteSuffices ? "" : nameOf(block.changeKind),
                         shortened(displayName(block.note), maxTitleColumns),
                         block.isDivergent ? "divergent" : ""};
    notes.removeAll(QString());
    return notes.join(", ");
}

/// Draws wide and narrow characters separately, since Qt's SVG writer turns a fallback font into outlines.
void drawName(QPainter &painter, QPointF baseline, const QString &name) {
    const auto isWide = [](QChar c) { return c.unicode() >= 0x2E80; };
    for (auto begin = name.begin(); begin != name.end();) {
        const auto end =
            std::find_if(begin, name.end(), [&](QChar c) { return isWide(c) != isWide(*begin); });
        const QString run(begin, end - begin);
        painter.drawText(baseline, run);
        baseline.rx() += painter.fontMetrics().horizontalAdvance(run);
        begin = end;
    }
}

class CfgPainter {
public:
    CfgPainter(QPainter &painter, const CfgDiff &cfg, const Geometry &geometry, const Theme &theme,
               const CfgPaintOptions &options)
        : painter_(painter), cfg_(cfg), geometry_(geometry), theme_(theme), options_(options),
          style_(theme, fontPixels) {
        style_.highlighted = options.highlighted;
        style_.advance = advance;
    }

    void paint() {
        painter_.setRenderHint(QPainter::Antialiasing, options_.zoom >= zoomForTitles);
        painter_.setFont(style_.font);
        painter_.setOpacity(options_.progress);
        for (const Geometry::Region &region : options_.regions)
            paintRegion(region);
        // Changed and selected edges are drawn last, on top of the edges that they overlap.
        for (const bool onTop : {false, true})
            for (std::size_t i = 0; i < cfg_.edges.size(); ++i)
                if (onTop ==
                    (cfg_.edges[i].changeKind != ChangeKind::Same || touchesSelection(cfg_.edges[i])))
                    paintEdge(cfg_.edges[i], geometry_.edges[i]);
        painter_.setOpacity(1);
        const std::vector<bool> dominated = dominatedBySelection();
        for (int i = 0; i < std::ssize(cfg_.blocks); ++i)
            if (isVisible(boxOf(i)))
                paintBlock(i, dominated[i]);
        paintDominators();
    }

private:
    [[nodiscard]] bool isVisible(const QRectF &bounds) const {
        return options_.visible.isEmpty() || options_.visible.intersects(bounds);
    }
    [[nodiscard]] QRectF boxOf(int block) const {
        return toQt(options_.animatedRects.empty() ? geometry_.nodes[block] : options_.animatedRects[block]);
    }
    [[nodiscard]] bool touchesSelection(const CfgEdge &edge) const {
        return edge.from == options_.selected || edge.to == options_.selected;
    }

    /// Returns a pen at least one screen pixel wide. At low zoom it is a hairline, which is much faster.
    [[nodiscard]] QPen pen(const QColor &colour, double width, Qt::PenStyle dashes = Qt::SolidLine) const {
        const bool hairline = width * options_.zoom < 1 && (width < 2 || options_.zoom < zoomForTitles);
        return {colour, hairline ? 0 : std::max(width, 1.5 / options_.zoom * (width >= 2)),
                options_.zoom < zoomForTitles ? Qt::SolidLine : dashes, Qt::FlatCap};
    }

    void paintRegion(const Geometry::Region &region) {
        if (!isVisible(toQt(region.bounds)))
            return;
        QColor shade = theme_.loop;
        shade.setAlphaF(0.075F);
        painter_.setBrush(shade);
        shade.setAlphaF(0.4F);
        painter_.setPen(QPen(shade, 0));
        painter_.drawRoundedRect(toQt(region.bounds), 8, 8);
    }

    void paintEdge(const CfgEdge &edge, const Geometry::Route &route) {
        if (options_.zoom < zoomForEdges || !isVisible(boundsOf(route)))
            return;
        const bool settled = boxOf(edge.from) == toQt(geometry_.nodes[edge.from]) &&
                             boxOf(edge.to) == toQt(geometry_.nodes[edge.to]);
        painter_.setOpacity(settled ? 1 : std::pow(options_.progress, 6));
        const QColor colour = edge.changeKind != ChangeKind::Same ? theme_.of(edge.changeKind)
                              : touchesSelection(edge)            ? theme_.accent
                              : route.back                        ? theme_.loop
                                                                  : theme_.dimText;
        const Qt::PenStyle dashes = edge.changeKind == ChangeKind::Removed ? Qt::DashLine
                                    : route.back                           ? Qt::DashDotLine
                                    : edge.kind == Edge::Kind::Unwind || edge.kind == Edge::Kind::Region
                                        ? Qt::DotLine
                                        : Qt::SolidLine;
        const double width = edge.changeKind == ChangeKind::Added ? 2.6
                             : touchesSelection(edge)             ? 2
                             : edge.probability >= 0              ? 0.8 + 1.1 * edge.probability
                             : route.back                         ? 1.7
                                                                  : 1.2;
        drawRoute(painter_, route, pen(colour, width, dashes), options_.zoom >= zoomForTitles);
        if (options_.zoom < zoomForText || edge.label.empty())
            return;
        painter_.setPen(edge.changeKind == ChangeKind::Same ? theme_.text : colour);
        painter_.drawText(QPointF(route.label.x + 1, route.label.y + 11), displayName(edge.label));
    }

    void paintBlock(int index, bool dominated) {
        const CfgBlock &block = cfg_.blocks[index];
        const QRectF box = boxOf(index);
        const bool plain = block.changeKind == ChangeKind::Same;
        const QColor colour = plain && dominated ? theme_.accent : theme_.of(block.changeKind);
        const QColor band = theme_.tint(colour, plain && !dominated ? 0.14F : 0.26F);
        if (options_.zoom < zoomForTitles) {
            painter_.fillRect(box, index == options_.selected ? theme_.accent
                                                              : theme_.tint(colour, plain ? 0.55F : 1));
            return;
        }
        const bool showsText = options_.zoom >= zoomForText;
        painter_.fillRect(box, showsText ? theme_.background : band);
        if (showsText) {
            painter_.fillRect(
                QRectF(box.topLeft(), QSizeF(box.width(), block.lines.empty() ? box.height() : titleHeight)),
                band);
            paintText(block, box);
        } else {
            paintLargeTitle(block, box);
        }
        painter_.setBrush(Qt::NoBrush);
        painter_.setPen(pen(plain ? theme_.dimText : colour, plain ? 1 : 2,
                            isOld(block.changeKind) ? Qt::DashLine : Qt::SolidLine));
        painter_.drawRect(box);
        if (block.isDivergent) { // A bar lies where the edges leave.
            const double height = std::min(std::max(3.0, 2 / options_.zoom), box.height() / 3);
            painter_.fillRect(QRectF(box.left(), box.bottom() - height / 2, box.width(), height),
                              theme_.moved);
        }
        if (!block.members.empty()) // A group of blocks has a double border.
            painter_.drawRect(box.adjusted(-3, -3, 3, 3));
        if (index == options_.selected) {
            painter_.setPen(pen(theme_.accent, 2.5));
            painter_.drawRoundedRect(box.adjusted(-3, -3, 3, 3), 3, 3);
        }
    }

    void paintLargeTitle(const CfgBlock &block, const QRectF &box) {
        const QString title =
            (block.changeKind == ChangeKind::Same ? "" : QString(" ~+-+-"[number(block.changeKind)])) +
            titleOf(block);
        const double scale =
            std::min({1 / options_.zoom, (box.width() - 4) / (advance * displayColumns(title)),
                      box.height() / rowHeight});
        if (scale * options_.zoom * fontPixels < 5)
            return;
        painter_.save();
        painter_.translate(box.center());
        painter_.scale(scale, scale);
        painter_.setPen(theme_.text);
        painter_.drawText(QPointF(-advance * displayColumns(title) / 2, 4.5), title);
        painter_.restore();
    }

    void paintText(const CfgBlock &block, const QRectF &box) {
        QFont bold = style_.font;
        bold.setBold(true);
        bold.setStrikeOut(isOld(block.changeKind));
        painter_.setFont(bold);
        painter_.setPen(theme_.text);
        drawName(painter_, box.topLeft() + QPointF(padding, 14.5), titleOf(block));
        painter_.setFont(style_.font);
        const QString note = noteOf(block);
        drawName(painter_, box.topRight() + QPointF(-padding - advance * displayColumns(note), 14.5), note);

        QRectF row(box.left(), box.top() + titleHeight + 2, box.width(), rowHeight);
        for (const CfgLine &line : block.lines) {
            if (isVisible(row))
                paintRow(line, row);
            row.translate(0, rowHeight);
        }
    }

    void paintRow(const CfgLine &line, const QRectF &row) {
        const QPointF origin = row.topLeft() + QPointF(padding + signWidth, 0);
        painter_.setPen(theme_.of(line.mark));
        if (!line.line) {
            painter_.drawText(origin + QPointF(0, style_.baseline), omission(line));
            return;
        }
        if (line.mark != LineChange::Same) {
            painter_.fillRect(row, theme_.tint(theme_.of(line.mark), 0.14F));
            painter_.drawText(row.topLeft() + QPointF(padding, style_.baseline), QString(signOf(line.mark)));
        }
        const Cell cell = cellOf(line);
        if (isCut(cell))
            painter_.drawText(origin + QPointF(columnsOf(cell.text()) * advance, style_.baseline), "…");
        drawCode(painter_, origin, cell, MarkedTokens(cell), style_);
    }

    [[nodiscard]] std::vector<bool> dominatedBySelection() const {
        std::vector<bool> dominated(cfg_.blocks.size());
        if (options_.dominators.empty() || options_.selected < 0)
            return dominated;
        const layout::DepthFirstTree tree(
            layout::childrenOf({options_.dominators.begin(), options_.dominators.end()}));
        for (int block = 0; block < std::ssize(dominated); ++block)
            dominated[block] = tree.isAncestor(options_.selected, block);
        return dominated;
    }

    /// Draws an arrow from each block's immediate dominator, or only along the selected block's chain.
    void paintDominators() {
        const auto link = [&](int block) {
            const QRectF from = boxOf(options_.dominators[block]);
            const QRectF to = boxOf(block);
            const Point start{from.left(), from.top() + titleHeight / 2};
            const Point end{to.left(), to.top() + titleHeight / 2};
            const double bow = std::min(start.x, end.x) - 30 - std::min(std::abs(end.y - start.y) / 10, 80.0);
            const Geometry::Route route{{start, {bow, start.y}, {bow, end.y}, end}, true};
            if (isVisible(boundsOf(route)))
                drawRoute(painter_, route, pen(theme_.moved, 1.8, Qt::DotLine));
        };
        if (options_.selected >= 0 && !options_.dominators.empty())
            for (int block = options_.selected; options_.dominators[block] >= 0;
                 block = options_.dominators[block])
                link(block);
        for (int block = 0; options_.selected < 0 && block < std::ssize(options_.dominators); ++block)
            if (options_.dominators[block] >= 0)
                link(block);
    }

    QPainter &painter_;
    const CfgDiff &cfg_;
    const Geometry &geometry_;
    const Theme &theme_;
    const CfgPaintOptions &options_;
    CodeStyle style_;
};

} // namespace

Graph measure(const CfgDiff &cfg) {
    Graph graph;
    graph.nodes.reserve(cfg.blocks.size());
    for (const CfgBlock &block : cfg.blocks) {
        const QString note = noteOf(block);
        double width =
            advance * (displayColumns(titleOf(block)) + (note.isEmpty() ? 0 : 2 + displayColumns(note)));
        for (const CfgLine &line : block.lines) {
            const Cell cell = line.line ? cellOf(line) : Cell();
            const int columns =
                line.line ? columnsOf(cell.text()) + isCut(cell) : displayColumns(omission(line));
            width = std::max(width, signWidth + advance * columns);
        }
        const double rows = block.lines.empty() ? 0 : 4 + rowHeight * double(block.lines.size());
        graph.nodes.push_back({std::ceil(std::max(width + 2 * padding, 60.0)), titleHeight + rows});
    }
    for (const CfgEdge &edge : cfg.edges)
        graph.edges.push_back(
            {edge.from, edge.to,
             edge.label.empty() ? Size() : Size{std::ceil(2 + advance * double(edge.label.size())), 14}});
    return graph;
}

void paintCfg(QPainter &painter, const CfgDiff &cfg, const Geometry &geometry, const Theme &theme,
              const CfgPaintOptions &options) {
    CfgPainter(painter, cfg, geometry, theme, options).paint();
}

Drawing drawingOf(const CfgDiff &cfg, const Geometry &geometry, const Theme &theme, int selected,
                  ValueId highlighted) {
    return {displayName(cfg.name), geometry.size, theme.background,
            [&cfg, &geometry, theme, selected, highlighted,
             regions = shadedRegions(cfg, geometry)](QPainter &painter, double zoom) {
                paintCfg(
                    painter, cfg, geometry, theme,
                    {.zoom = zoom, .selected = selected, .highlighted = highlighted, .regions = regions});
            }};
}

CfgHit hitTest(const CfgBlock &block, QPointF point) {
    const double row = std::floor((point.y() - titleHeight - 2) / rowHeight);
    if (row < 0 || row >= double(block.lines.size()) || !block.lines[std::size_t(row)].line)
        return {};
    const Cell cell = cellOf(block.lines[std::size_t(row)]);
    return {cell.line, referenceAt(cell, int(std::floor((point.x() - padding - signWidth) / advance)))};
}

QStringList plainRows(const CfgBlock &block) {
    const QString note = noteOf(block);
    QStringList rows = {displayName(block.name) + (note.isEmpty() ? ":" : ":  (" + note + ')')};
    for (const CfgLine &line : block.lines)
        rows << signOf(line.mark) +
                    (' ' + (line.line ? displayName(flattened(line.line->text)) : omission(line)));
    return rows;
}

} // namespace irscope
