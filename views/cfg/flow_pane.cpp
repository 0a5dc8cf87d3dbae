#include "views/cfg/flow_pane.h"

#include "layout/dominators.h"
#include "render/routes.h"
#include "views/common/widgets.h"

#include <QTimer>

namespace irscope {
namespace {

/// A graph is first shown no smaller than this, at which its text can just be read.
constexpr double readableZoom = 0.7;

QPointF pinOf(const Rect &box) {
    return {box.x + box.width / 2, box.y};
}

/// The first block from the top that changed, or else the entry.
QRectF firstChange(const FlowPane::Picture &picture) {
    const Rect *first = nullptr;
    for (std::size_t i = 0; i < picture.flow.blocks.size(); ++i)
        if (picture.flow.blocks[i].fate != Fate::Same && (!first || picture.geometry.nodes[i].y < first->y))
            first = &picture.geometry.nodes[i];
    return toQt(first ? *first : picture.geometry.nodes.front());
}

bool showsAChange(const FlowPane::Picture &picture, const QRectF &visible) {
    bool anyChange = false;
    for (std::size_t i = 0; i < picture.flow.blocks.size(); ++i) {
        if (picture.flow.blocks[i].fate != Fate::Same && visible.intersects(toQt(picture.geometry.nodes[i])))
            return true;
        anyChange |= picture.flow.blocks[i].fate != Fate::Same;
    }
    return !anyChange &&
           visible.intersects(QRectF(0, 0, picture.geometry.size.width, picture.geometry.size.height));
}

} // namespace

FlowPane::FlowPane(Selection &selection, const Appearance &appearance)
    : Canvas(appearance), selection_(selection), appearance_(appearance) {
    glide_.setStartValue(0.0);
    glide_.setEndValue(1.0);
    glide_.setDuration(260);
    glide_.setEasingCurve(QEasingCurve::InOutQuad);
    connect(&glide_, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
    connect(&glide_, &QVariantAnimation::finished, this, &Canvas::repaintAll);
    connect(&selection, &Selection::traceReplaced, this, [this] { sameTrace_ = false; });
    connect(&selection, &Selection::focusChanged, this, [this] {
        if (!underMouse())
            revealSelection();
        repaintAll();
    });
    connect(this, &Canvas::clicked, this, [this](QPointF point) {
        const int block = blockAt(point);
        const FlowHit hit = hitAt(point);
        const bool isValue = hit.reference && hit.reference->kind != Hole::Kind::Annotation;
        selection_.focus(block < 0 ? ValueId::None : picture_->flow.blocks[block].id,
                         isValue    ? ValueId{hit.reference->id}
                         : hit.line ? hit.line->value
                                    : ValueId::None);
    });
    connect(this, &Canvas::walked, this, &FlowPane::walk);
    selectedPoint = [this]() -> std::optional<QPointF> {
        const int block = picture_->flow.find(selection_.block());
        return block < 0 ? std::nullopt
                         : std::optional(pinOf(picture_->geometry.nodes[block]) + QPointF(0, 1));
    };
    describe = [this](QPointF point) {
        const Line *line = hitAt(point).line;
        const int block = blockAt(point);
        return line        ? displayed(flattened(line->text))
               : block < 0 ? QString()
                           : displayed(picture_->flow.blocks[block].name);
    };
}

void FlowPane::walk(int across, int down) {
    const std::vector<FlowBlock> &blocks = picture_->flow.blocks;
    const int current = picture_->flow.find(selection_.block());
    const FlowBlock &block =
        blocks[down != 0 ? walkFrom(current, down, int(blocks.size())) : std::max(current, 0)];
    std::vector<ValueId> values;
    for (const FlowLine &row : block.lines)
        if (across != 0 && row.line && std::ranges::count(values, row.line->value) == 0)
            values.push_back(row.line->value);
    const auto at = std::ranges::find(values, selection_.value());
    const int value =
        walkFrom(at == values.end() ? -1 : int(at - values.begin()), across, int(values.size()));
    selection_.focus(block.id, value < 0 ? ValueId::None : values[value]);
    revealSelection();
    setAccessibleDescription(plainRows(block).join('\n'));
}

int FlowPane::blockAt(QPointF inPicture) const {
    for (int i = 0; picture_ && i < std::ssize(picture_->geometry.nodes); ++i)
        if (toQt(picture_->geometry.nodes[i]).contains(inPicture))
            return i;
    return -1;
}

FlowHit FlowPane::hitAt(QPointF inPicture) const {
    const int block = blockAt(inPicture);
    return block < 0 ? FlowHit()
                     : hitTest(picture_->flow.blocks[block],
                               inPicture - toQt(picture_->geometry.nodes[block]).topLeft());
}

void FlowPane::revealSelection() {
    if (const int block = picture_ ? picture_->flow.find(selection_.block()) : -1; block >= 0)
        reveal(toQt(picture_->geometry.nodes[block]));
}

void FlowPane::setDominatorsShown(bool shown) {
    showsDominators_ = shown;
    dominators_.clear();
    if (shown && picture_) {
        // A merged picture also holds the edges that are gone, which dominate nothing now.
        Graph graph{picture_->graph.nodes};
        const bool isBefore = picture_->flow.side == FlowSide::Before;
        for (const FlowEdge &edge : picture_->flow.edges)
            if (isBefore || edge.fate != Fate::Removed)
                graph.edges.push_back({edge.from, edge.to});
        dominators_ = immediateDominators(graph);
    }
    repaintAll();
}

void FlowPane::showNothing(const QString &reason) {
    layouter_.cancel();
    glide_.stop();
    picture_.reset();
    setMessage(reason);
}

void FlowPane::present(std::shared_ptr<const Comparison> comparison, Flow flow, LayoutEngine engine) {
    const auto next = std::make_shared<Picture>(Picture{std::move(comparison), std::move(flow)});
    next->graph = measure(next->flow);
    layouter_.request(next->graph, engine, [this, next](const Result<Geometry> &geometry) {
        if (!geometry) {
            showNothing(tr("%1. The layered layout takes graphs of any size.")
                            .arg(QString::fromStdString(geometry.failure().message)));
            return;
        }
        next->geometry = *geometry;
        arrive(next);
    });
    // The old picture stays for a moment, but must not pass for the new one.
    if (layouter_.isBusy())
        QTimer::singleShot(picture_ ? 250 : 0, this, [this, wanted = std::weak_ptr(next)] {
            if (layouter_.isBusy() && !wanted.expired()) {
                picture_.reset();
                setMessage(tr("Laying out %n block(s)…", nullptr, int(wanted.lock()->flow.blocks.size())));
            }
        });
}

std::vector<int> FlowPane::predecessorsIn(const Picture &next) const {
    std::vector<int> predecessors(next.flow.blocks.size(), -1);
    if (!picture_ ||
        (sameTrace_ ? function_ != selection_.function() : picture_->flow.name != next.flow.name))
        return predecessors;
    const auto keyOf = [&](const FlowBlock &block) {
        return sameTrace_ ? std::to_string(number(block.id)) : block.name;
    };
    std::unordered_map<std::string, int> places;
    for (int i = 0; i < std::ssize(picture_->flow.blocks); ++i)
        places.emplace(keyOf(picture_->flow.blocks[i]), i);
    for (std::size_t i = 0; i < predecessors.size(); ++i)
        if (const auto found = places.find(keyOf(next.flow.blocks[i])); found != places.end())
            predecessors[i] = found->second;
    return predecessors;
}

void FlowPane::arrive(std::shared_ptr<const Picture> next) {
    const std::vector<int> predecessors = predecessorsIn(*next);
    const int selected = next->flow.find(selection_.block());
    // Where each block is on the screen now, and the one that is to stay there.
    std::vector<QRectF> onScreen(predecessors.size());
    int anchor = -1;
    const auto offCentre = [&](int block) {
        return (onScreen[block].center() - QRectF(rect()).center()).manhattanLength();
    };
    for (int i = 0; i < std::ssize(predecessors); ++i) {
        if (predecessors[i] < 0)
            continue;
        const QRectF box = toQt(picture_->geometry.nodes[predecessors[i]]);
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
    const bool fitsWhole = geometry.size.width * legible(readableZoom) < width() &&
                           geometry.size.height * legible(readableZoom) < height();
    if (anchor < 0 || (anchor != selected && !isSteered() && fitsWhole)) {
        fit(readableZoom, selected < 0 ? firstChange(*picture_) : toQt(geometry.nodes[selected]));
    } else {
        place(pinOf(geometry.nodes[anchor]), {onScreen[anchor].center().x(), onScreen[anchor].top()});
        if (anchor != selected && !showsAChange(*picture_, visible()))
            reveal(firstChange(*picture_));
    }

    glide_.stop();
    glideFrom_ = geometry.nodes;
    for (std::size_t i = 0; i < onScreen.size(); ++i) {
        const QPointF pin = toPicture({onScreen[i].center().x(), onScreen[i].top()});
        if (predecessors[i] >= 0 && (pin - pinOf(geometry.nodes[i])).manhattanLength() * zoom() > 1.5) {
            glideFrom_[i].x = pin.x() - glideFrom_[i].width / 2;
            glideFrom_[i].y = pin.y();
        }
    }
    if (animated_ && glideFrom_ != geometry.nodes)
        glide_.start();
}

void FlowPane::paint(QPainter &painter, const QRectF &visible, double zoom) const {
    FlowLook look{visible, zoom, picture_->flow.find(selection_.block()), selection_.value(), dominators_};
    std::vector<Rect> places;
    if (isGliding()) {
        look.progress = glide_.currentValue().toDouble();
        places = picture_->geometry.nodes;
        for (std::size_t i = 0; i < places.size(); ++i) {
            places[i].x += (glideFrom_[i].x - places[i].x) * (1 - look.progress);
            places[i].y += (glideFrom_[i].y - places[i].y) * (1 - look.progress);
        }
        look.gliding = places;
    }
    paintFlow(painter, picture_->flow, picture_->geometry, appearance_.theme(), look);
}

} // namespace irscope
