#include "views/tabs/cfg/cfg_pane.h"

#include "layout/dominators.h"
#include "render/cfg/loop_regions.h"
#include "render/routes.h"
#include "views/widgets/widgets.h"

#include <QTimer>

namespace irscope {
namespace {

/// The minimum initial zoom of a graph, at which its text is just readable.
constexpr double readableZoom = 0.7;

QPointF topCentreOf(const Rect &box) {
    return {box.x + box.width / 2, box.y};
}

std::vector<int> changedBlocks(const CfgDiff &cfg) {
    std::vector<int> blocks;
    for (int i = 0; i < std::ssize(cfg.blocks); ++i)
        if (cfg.blocks[i].changeKind != ChangeKind::Same)
            blocks.push_back(i);
    for (const CfgEdge &edge : cfg.edges)
        if (edge.changeKind != ChangeKind::Same)
            blocks.push_back(edge.from);
    return blocks;
}

/// Returns the rectangle of the topmost block that changed, or that lost or gained an edge; else the entry's.
QRectF firstChange(const CfgPane::Picture &picture) {
    const Rect *first = nullptr;
    for (const int block : changedBlocks(picture.cfg))
        if (!first || picture.geometry.nodes[block].y < first->y)
            first = &picture.geometry.nodes[block];
    return toQt(first ? *first : picture.geometry.nodes.front());
}

/// Returns true if a changed block is in view or, if none changed, any block.
bool showsAChange(const CfgPane::Picture &picture, const Canvas &canvas) {
    const std::vector<Rect> &boxes = picture.geometry.nodes;
    const std::vector<int> changed = changedBlocks(picture.cfg);
    if (changed.empty())
        return std::ranges::any_of(boxes, [&](const Rect &box) { return canvas.isInView(toQt(box)); });
    return std::ranges::any_of(changed, [&](int block) { return canvas.isInView(toQt(boxes[block])); });
}

} // namespace

CfgPane::CfgPane(Selection &selection, const Appearance &appearance)
    : Canvas(appearance), selection_(selection) {
    animation_.setStartValue(0.0);
    animation_.setEndValue(1.0);
    animation_.setDuration(260);
    animation_.setEasingCurve(QEasingCurve::InOutQuad);
    connect(&animation_, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
    connect(&animation_, &QVariantAnimation::finished, this, &Canvas::repaintAll);
    connect(&selection, &Selection::traceReplaced, this, [this] { sameTrace_ = false; });
    connect(&selection, &Selection::focusChanged, this, [this] {
        if (!underMouse())
            revealSelection();
        repaintAll();
    });
    connect(this, &Canvas::clicked, this, [this](QPointF point) {
        const int block = blockAt(point);
        const CfgHit hit = hitAt(point);
        const bool isValue = hit.reference && hit.reference->kind != Placeholder::Kind::Annotation;
        selection_.focus(block < 0 ? ValueId::None : picture_->cfg.blocks[block].id,
                         isValue    ? ValueId{hit.reference->id}
                         : hit.line ? hit.line->value
                                    : ValueId::None);
    });
    connect(this, &Canvas::arrowKeyPressed, this, &CfgPane::moveSelection);
    selectedPoint = [this]() -> std::optional<QPointF> {
        const int block = picture_->cfg.find(selection_.block());
        return block < 0 ? std::nullopt
                         : std::optional(topCentreOf(picture_->geometry.nodes[block]) + QPointF(0, 1));
    };
    describe = [this](QPointF point) {
        const auto [line, reference] = hitAt(point);
        if (const std::string tip = reference ? tooltipAt(*line, reference->begin, false) : ""; !tip.empty())
            return QString::fromStdString(tip);
        const int block = blockAt(point);
        return line        ? displayName(flattened(line->text))
               : block < 0 ? QString()
                           : displayName(picture_->cfg.blocks[block].name);
    };
    accessibleItems.count = [this] { return picture_ ? int(picture_->cfg.blocks.size()) : 0; };
    accessibleItems.item = [this](int block) { return accessibleBlock(block); };
    accessibleItems.current = [this] { return picture_ ? picture_->cfg.find(selection_.block()) : -1; };
    accessibleItems.select = [this](int block) {
        selection_.focus(picture_->cfg.blocks[block].id, ValueId::None);
    };
}

AccessibleItems::Item CfgPane::accessibleBlock(int index) const {
    const CfgDiff &cfg = picture_->cfg;
    QStringList rows = plainRows(cfg.blocks[index]);
    const QString title = rows.takeFirst();
    for (const CfgEdge &edge : cfg.edges)
        if (edge.from == index)
            rows << (edge.changeKind == ChangeKind::Same    ? tr("Edge to %1")
                     : edge.changeKind == ChangeKind::Added ? tr("Added edge to %1")
                                                            : tr("Removed edge to %1"))
                        .arg(displayName(cfg.blocks[edge.to].name));
    return {title, rectOnScreen(toQt(picture_->geometry.nodes[index])), rows.join('\n')};
}

void CfgPane::moveSelection(int across, int down) {
    const std::vector<CfgBlock> &blocks = picture_->cfg.blocks;
    const int current = picture_->cfg.find(selection_.block());
    const CfgBlock &block =
        blocks[down != 0 ? moveIndex(current, down, int(blocks.size())) : std::max(current, 0)];
    std::vector<ValueId> values;
    for (const CfgLine &row : block.lines)
        if (across != 0 && row.line && std::ranges::count(values, row.line->value) == 0)
            values.push_back(row.line->value);
    const auto at = std::ranges::find(values, selection_.value());
    const int value =
        moveIndex(at == values.end() ? -1 : int(at - values.begin()), across, int(values.size()));
    selection_.focus(block.id, value < 0 ? ValueId::None : values[value]);
    revealSelection();
    setAccessibleDescription(plainRows(block).join('\n'));
}

int CfgPane::blockAt(QPointF inPicture) const {
    for (int i = 0; picture_ && i < std::ssize(picture_->geometry.nodes); ++i)
        if (toQt(picture_->geometry.nodes[i]).contains(inPicture))
            return i;
    return -1;
}

CfgHit CfgPane::hitAt(QPointF inPicture) const {
    const int block = blockAt(inPicture);
    return block < 0 ? CfgHit()
                     : hitTest(picture_->cfg.blocks[block],
                               inPicture - toQt(picture_->geometry.nodes[block]).topLeft());
}

void CfgPane::revealSelection() {
    if (const int block = picture_ ? picture_->cfg.find(selection_.block()) : -1; block >= 0)
        reveal(toQt(picture_->geometry.nodes[block]));
}

void CfgPane::setDominatorsShown(bool shown) {
    showsDominators_ = shown;
    dominators_.clear();
    if (shown && picture_) {
        // A merged graph also has the removed edges, which must not count for dominance.
        Graph graph{picture_->graph.nodes};
        const bool isBefore = picture_->cfg.side == CfgSide::Before;
        for (const CfgEdge &edge : picture_->cfg.edges)
            if (isBefore || edge.changeKind != ChangeKind::Removed)
                graph.edges.push_back({edge.from, edge.to});
        dominators_ = immediateDominators(graph);
    }
    repaintAll();
}

void CfgPane::showNothing(const QString &reason) {
    layoutRunner_.cancel();
    animation_.stop();
    picture_.reset();
    setMessage(reason);
}

void CfgPane::present(std::shared_ptr<const Comparison> comparison, CfgDiff cfg, LayoutEngine engine) {
    const auto next = std::make_shared<Picture>(Picture{std::move(comparison), std::move(cfg)});
    next->graph = measure(next->cfg);
    layoutRunner_.request(next->graph, engine, [this, next](const Result<Geometry> &geometry) {
        if (!geometry)
            return showNothing(tr("%1. The layered layout takes graphs of any size.")
                                   .arg(QString::fromStdString(geometry.failure().message)));
        next->geometry = *geometry;
        next->shadedRegions = shadedRegions(next->cfg, next->geometry);
        showPicture(next);
    });
    // If the layout is slow, replace the old picture by a message, so that it is not taken for the new one.
    if (layoutRunner_.isBusy())
        QTimer::singleShot(picture_ ? 250 : 0, this, [this, wanted = std::weak_ptr(next)] {
            if (layoutRunner_.isBusy() && !wanted.expired()) {
                picture_.reset();
                setMessage(tr("Laying out %n block(s)…", nullptr, int(wanted.lock()->cfg.blocks.size())));
            }
        });
}

std::vector<int> CfgPane::previousIndices(const Picture &next) const {
    std::vector<int> oldIndices(next.cfg.blocks.size(), -1);
    if (!picture_ || (sameTrace_ ? function_ != selection_.function() : picture_->cfg.name != next.cfg.name))
        return oldIndices;
    const auto keyOf = [&](const CfgBlock &block) {
        return sameTrace_ ? std::to_string(number(block.id)) : block.name;
    };
    std::unordered_map<std::string, int> places;
    for (int i = 0; i < std::ssize(picture_->cfg.blocks); ++i)
        places.emplace(keyOf(picture_->cfg.blocks[i]), i);
    for (std::size_t i = 0; i < oldIndices.size(); ++i)
        if (const auto found = places.find(keyOf(next.cfg.blocks[i])); found != places.end())
            oldIndices[i] = found->second;
    return oldIndices;
}

void CfgPane::showPicture(std::shared_ptr<const Picture> next) {
    const std::vector<int> oldIndices = previousIndices(*next);
    const int selected = next->cfg.find(selection_.block());
    // Find each block's current screen position, and choose an anchor block that will not move.
    std::vector<QRectF> onScreen(oldIndices.size());
    int anchor = -1;
    const auto offCentre = [&](int block) {
        return (onScreen[block].center() - QRectF(pictureArea()).center()).manhattanLength();
    };
    for (int i = 0; i < std::ssize(oldIndices); ++i) {
        if (oldIndices[i] < 0)
            continue;
        const QRectF box = toQt(picture_->geometry.nodes[oldIndices[i]]);
        onScreen[i] = {toScreen(box.topLeft()), toScreen(box.bottomRight())};
        if (anchor < 0 || i == selected || (anchor != selected && offCentre(i) < offCentre(anchor)))
            anchor = i;
    }

    picture_ = std::move(next);
    sameTrace_ = true;
    function_ = selection_.function();
    const Geometry &geometry = picture_->geometry;
    setPicture(
        {geometry.size.width, geometry.size.height},
        [this](QPainter &painter, const QRectF &visible, double zoom) { paint(painter, visible, zoom); });
    setDominatorsShown(showsDominators_);
    const bool isUsersView = anchor >= 0 && (anchor == selected || wasPannedOrZoomed());
    const QPointF held =
        anchor < 0 ? QPointF() : QPointF(onScreen[anchor].center().x(), onScreen[anchor].top());
    const double oldZoom = zoom();
    if (isUsersView) {
        place(topCentreOf(geometry.nodes[anchor]), held);
        if (anchor != selected && !showsAChange(*picture_, *this))
            reveal(firstChange(*picture_));
    } else {
        const QRectF interest = selected < 0 ? firstChange(*picture_) : toQt(geometry.nodes[selected]);
        fit(readableZoom, interest);
        // From step to step a large graph stays where it was, as long as a change is in view there.
        if (anchor >= 0 && selected < 0 && !selection_.isWholeRun() && zoom() == oldZoom) {
            align(topCentreOf(geometry.nodes[anchor]), held);
            if (!showsAChange(*picture_, *this))
                fit(readableZoom, interest);
        }
    }

    animation_.stop();
    animationStart_ = geometry.nodes;
    for (std::size_t i = 0; i < onScreen.size(); ++i) {
        const QPointF topCentre = toPicture({onScreen[i].center().x(), onScreen[i].top()});
        if (oldIndices[i] >= 0 &&
            (topCentre - topCentreOf(geometry.nodes[i])).manhattanLength() * zoom() > 1.5) {
            animationStart_[i].x = topCentre.x() - animationStart_[i].width / 2;
            animationStart_[i].y = topCentre.y();
        }
    }
    if (animated_ && animationStart_ != geometry.nodes)
        animation_.start();
}

void CfgPane::paint(QPainter &painter, const QRectF &visible, double zoom) const {
    CfgPaintOptions options{visible,
                            zoom,
                            picture_->cfg.find(selection_.block()),
                            selection_.value(),
                            dominators_,
                            picture_->shadedRegions};
    std::vector<Rect> places;
    if (isAnimating()) {
        options.progress = animation_.currentValue().toDouble();
        places = picture_->geometry.nodes;
        for (std::size_t i = 0; i < places.size(); ++i) {
            places[i].x += (animationStart_[i].x - places[i].x) * (1 - options.progress);
            places[i].y += (animationStart_[i].y - places[i].y) * (1 - options.progress);
        }
        options.animatedRects = places;
    }
    paintCfg(painter, picture_->cfg, picture_->geometry, appearance_.theme(), options);
}

} // namespace irscope
