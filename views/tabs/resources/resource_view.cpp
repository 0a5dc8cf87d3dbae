#include "views/tabs/resources/resource_view.h"

#include "analysis/diff/structure.h"
#include "analysis/resources/diff.h"
#include "analysis/resources/scope.h"
#include "demangle/readable_names.h"
#include "render/resources/direction.h"
#include "render/resources/dot.h"
#include "render/resources/labels.h"
#include "render/routes.h"
#include "views/shell/workbench.h"
#include "views/tabs/resources/binding_table.h"
#include "views/tabs/resources/resource_notes.h"
#include "views/widgets/canvas.h"
#include "views/widgets/widgets.h"

#include <QElapsedTimer>
#include <QMenu>
#include <QSplitter>
#include <QToolBar>

namespace irscope {
namespace {

constexpr double leastReadableZoom = 0.65;
constexpr double greatestFit = 1.5;
/// The part of the width, or of the height, that the graph gets when the table is shown.
constexpr double graphShare = 0.73;
constexpr double hitTolerance = 5; // Pixels.
constexpr std::size_t maxMenuEntries = 25;

/// Returns the instructions of an edge, or of all edges into a node: accesses first, removed ones last.
std::vector<Site> sitesOf(const ResourceGraph &graph, ResourceHit hit) {
    if (hit.edge >= 0)
        return graph.edges[hit.edge].sites;
    std::vector<Site> sites;
    for (const int rank : {0, 1, 2})
        for (const ResourceEdge &edge : graph.edges)
            if (edge.to == hit.node &&
                rank == (edge.changeKind == ChangeKind::Removed ? 2 : !edge.uses.touches()))
                for (const Site &site : edge.sites)
                    if (std::ranges::find(sites, site) == sites.end())
                        sites.push_back(site);
    return sites;
}

/// Returns the instruction's line, or null if it is on neither side.
const Line *lineOf(const Comparison &comparison, ValueId instruction) {
    for (const Listing *side : {&comparison.after, &comparison.before})
        if (const auto line = std::ranges::find(side->lines, instruction, &Line::value);
            line != side->lines.end())
            return &*line;
    return nullptr;
}

/// Returns the id that the comparison uses. A baseline instruction has the id of its match, if any.
ValueId idInComparison(Selection &selection, ValueId instruction) {
    if (!isForeign(instruction))
        return instruction;
    const ComparisonSide before = selection.before();
    const Listing listing = listGlobal(before.trace, before.function, before.step);
    const std::vector<ListedBlock> &compared = selection.comparison()->before.blocks;
    for (std::size_t block = 0; block < listing.blocks.size(); ++block)
        for (std::size_t line = listing.blocks[block].begin; line < listing.blocks[block].end; ++line)
            if (listing.lines[line].value == foreignIdOf(instruction))
                return selection.comparison()
                    ->before.lines[compared[block].begin + line - listing.blocks[block].begin]
                    .value;
    return instruction;
}

/// Replaces the demangled titles of functions and globals by short ones.
void shortenTitles(ResourceGraph &graph) {
    std::vector<std::string> names;
    names.reserve(graph.nodes.size());
    for (const ResourceNode &node : graph.nodes)
        names.push_back(node.name);
    const std::vector<std::string> titles = readableNames(names);
    for (std::size_t i = 0; i < titles.size(); ++i)
        if (titles[i] != names[i])
            graph.nodes[i].title = titles[i];
    for (ResourceNode &node : graph.nodes)
        if (node.kind == ResourceNode::Kind::Parameter && node.owner >= 0)
            node.detail = graph.nodes[node.owner].title;
}

QString sentenceOf(const ResourceGraph &graph, const ResourceEdge &edge) {
    const QString sentence =
        edge.kind == ResourceEdge::Kind::Call       ? ResourceView::tr("%1 calls %2")
        : edge.kind == ResourceEdge::Kind::Address  ? ResourceView::tr("%1 holds the address of %2")
        : edge.kind == ResourceEdge::Kind::Argument ? ResourceView::tr("%2 is passed for %1")
                                                    : ResourceView::tr("%1 uses %2");
    return sentence.arg(displayName(graph.nodes[edge.from].title), displayName(graph.nodes[edge.to].title)) +
           (edge.changeKind == ChangeKind::Same ? "" : QStringLiteral(" (%1)").arg(nameOf(edge.changeKind)));
}

} // namespace

ResourceView::ResourceView(const Document &document, Selection &selection, const Appearance &appearance)
    : View(selection), document_(document), appearance_(appearance), canvas_(new Canvas(appearance)),
      table_(new BindingTable), notes_(new ResourceNotes(selection, appearance)),
      side_(new QSplitter(Qt::Vertical)) {
    setNames(*canvas_, "resourceGraph", tr("Resource graph"));
    canvas_->describe = [this](QPointF point) { return describeAt(point); };
    canvas_->selectedPoint = [this]() -> std::optional<QPointF> {
        return marked_ < 0 ? std::nullopt : std::optional(toQt(picture_->geometry.nodes[marked_]).center());
    };
    canvas_->setGreatestFit(greatestFit);
    canvas_->accessibleItems.count = [this] { return picture_ ? int(picture_->graph.nodes.size()) : 0; };
    canvas_->accessibleItems.item = [this](int node) { return accessibleNode(node); };
    canvas_->accessibleItems.current = [this] { return marked_; };
    canvas_->accessibleItems.select = [this](int node) {
        if (!isBusy())
            choose({.node = node});
    };
    setFocusProxy(canvas_);
    side_->addWidget(table_);
    side_->addWidget(notes_);
    notes_->hide();
    splitter_ = new QSplitter;
    splitter_->addWidget(canvas_);
    splitter_->addWidget(side_);
    splitter_->setCollapsible(0, false);
    placeTable(Qt::Horizontal);
    setContent(makeToolbar(), splitter_);

    pending_.setSingleShot(true);
    connect(&pending_, &QTimer::timeout, this, &ResourceView::rebuild);
    connect(&appearance, &Appearance::changed, this, &ResourceView::invalidate);
    connect(&selection, &Selection::traceGrew, this, [this] {
        if (shownStep() != selection_.step())
            invalidate();
    });
    for (const auto signal : {&Selection::traceReplaced, &Selection::baselineChanged})
        connect(&selection, signal, this, [this] {
            analysis_.reset();
            layoutRunner_.cancel();
            invalidate();
        });
    for (const auto signal : {&Canvas::clicked, &Canvas::enterPressed})
        connect(canvas_, signal, this, [this](QPointF point) { choose(hitAt(point)); });
    connect(canvas_, &Canvas::arrowKeyPressed, this,
            [this](int across, int down) { moveSelection(across + down); });
    // Ignore the position: the first click may have changed the layout.
    connect(canvas_, &Canvas::doubleClicked, this, [this] {
        if (clickedFunction_)
            emit showTextRequested();
    });
    connect(canvas_, &Canvas::menuRequested, this, &ResourceView::showMenu);
    connect(table_, &BindingTable::resourceActivated, this, [this](int node) {
        if (picture_ && !isBusy())
            choose({.node = node});
    });
}

QWidget *ResourceView::makeToolbar() {
    auto *bar = new QToolBar;
    showsChanges_ = makeOption("resourceChanges", tr("Changes"),
                               tr("Merge the graph with the one before, and mark what changed"), true);
    wholeModule_ =
        makeOption("wholeModule", tr("Whole module"),
                   tr("All of a large module, not only what is around the selected function"), false);
    bar->addActions({showsChanges_, wholeModule_});
    bar->addSeparator();
    bar->addAction(tr("Fit"), this, [this] { canvas_->fit(); })->setToolTip(tr("Show the whole graph (0)"));
    bar->addAction(tr("Export graph…"), this, &ResourceView::exportPicture)->setObjectName("exportResources");
    return bar;
}

bool ResourceView::isBusy() const {
    return pending_.isActive() || layoutRunner_.isBusy();
}

void ResourceView::refresh() {
    // During a run the selected step changes constantly, so limit how often the graph is rebuilt.
    if (!pending_.isActive())
        pending_.start(selection_.isWholeRun() && analysis_ && analysis_->steps &&
                               analysis_->steps->second != shownStep()
                           ? static_cast<int>(100 + 4 * lastRebuildMs_)
                           : 0);
}

StepIndex ResourceView::shownStep() const {
    // For the whole run, what counts is the bindings of the SPIR-V that a GPU target ends with.
    return selection_.isWholeRun() && document_.settings().target.isGpu() ? selection_.reached()
                                                                          : selection_.step();
}

ResourceGraph ResourceView::graphToShow() {
    const StepIndex step = shownStep();
    const ComparisonSide before =
        showsChanges_->isChecked() ? selection_.before() : ComparisonSide{selection_.trace(), step};
    const std::pair steps(before.step, step);
    ResourceGraphCache &states = analysis_->states;
    if (analysis_->steps != steps || analysis_->isAgainstBaseline != before.isBaseline) {
        analysis_->steps = steps;
        analysis_->isAgainstBaseline = before.isBaseline;
        if (before.isBaseline && !analysis_->baselineStates)
            analysis_->baselineStates.emplace(before.trace);
        analysis_->whole = before.isBaseline     ? merge(analysis_->baselineStates->at(before.step),
                                                         states.at(step), selection_.match())
                           : before.step == step ? states.at(step)
                                                 : merge(states.at(before.step), states.at(step));
    }
    const ResourceGraph &whole = analysis_->whole;
    wholeModule_->setEnabled(!isSmall(whole) && isDrawable(whole));
    const bool showsAll = isSmall(whole) || (wholeModule_->isChecked() && isDrawable(whole));
    return showsAll ? whole : neighbourhood(whole, selection_.after().function);
}

void ResourceView::rebuild() {
    if (!selection_.trace().hasInput()) {
        showNothing({});
        side_->hide();
        return;
    }
    QElapsedTimer clock;
    clock.start();
    if (!analysis_)
        analysis_ = std::make_unique<TraceAnalysis>(selection_.trace());
    ResourceGraph graph = graphToShow();
    if (appearance_.readable().shortNames)
        shortenTitles(graph);
    notes_->present(graph, analysis_->warnings.between(selection_.base(), shownStep()), shownStep());
    lastRebuildMs_ = clock.elapsed();
    if (graph.nodes.empty())
        return showNothing(tr("The module has no functions and no resources at this step."));
    table_->setVisible(!graph.resourcesInOrder().empty());
    side_->setVisible(!table_->isHidden() || !notes_->isHidden());
    Graph sizes = measure(graph);
    sizes.sideways =
        fitsBetterSideways(sizes, {width() * (side_->isHidden() ? 1 : graphShare), double(height())});
    layoutRunner_.request(std::move(sizes), LayoutEngine::Graphviz,
                          [this, graph = std::move(graph)](const Result<Geometry> &geometry) {
                              if (geometry)
                                  present({graph, *geometry});
                              else
                                  showNothing(displayName(geometry.failure().message));
                          });
}

void ResourceView::placeTable(Qt::Orientation orientation) {
    splitter_->setOrientation(orientation);
    splitter_->setSizes({int(10'000 * graphShare), int(10'000 * (1 - graphShare))});
    side_->setOrientation(orientation == Qt::Horizontal ? Qt::Vertical : Qt::Horizontal);
    side_->setSizes({2000, 3000});
}

void ResourceView::makeRoomFor(Size graph) {
    const auto zoomWith = [&](Qt::Orientation orientation) {
        const bool isBeside = orientation == Qt::Horizontal;
        return std::min({splitter_->width() * (isBeside ? graphShare : 1) / graph.width,
                         splitter_->height() * (isBeside ? 1 : graphShare) / graph.height, 1.1});
    };
    // The table moves only for a clear gain, so that it does not jump from step to step.
    const Qt::Orientation other = splitter_->orientation() == Qt::Horizontal ? Qt::Vertical : Qt::Horizontal;
    if (zoomWith(other) > 1.15 * zoomWith(splitter_->orientation()))
        placeTable(other);
}

void ResourceView::present(Picture picture) {
    const bool hasMoved = !picture_ || picture_->geometry != picture.geometry;
    picture_ = std::make_shared<const Picture>(std::move(picture));
    const auto &[graph, geometry] = *picture_;
    const int selected = graph.findFunction(selection_.after().function);
    marked_ = selected;
    if (hasMoved)
        makeRoomFor(geometry.size);
    table_->present(graph, appearance_.theme());
    canvas_->setCaption(captionOf(graph));
    canvas_->setPicture({geometry.size.width, geometry.size.height},
                        [this, shown = picture_](QPainter &painter, const QRectF &visible, double zoom) {
                            paintResources(painter, shown->graph, shown->geometry, appearance_.theme(),
                                           {visible, zoom, marked_});
                        });
    const auto changed = std::ranges::find_if(
        graph.nodes, [](const ResourceNode &node) { return node.changeKind != ChangeKind::Same; });
    const int centre = graph.focus >= 0               ? graph.focus
                       : changed != graph.nodes.end() ? int(changed - graph.nodes.begin())
                                                      : std::max(selected, 0);
    const QRectF interest = toQt(geometry.nodes[centre]);
    if (hasMoved)
        canvas_->fit(leastReadableZoom, interest);
    else if (selected >= 0)
        canvas_->reveal(toQt(geometry.nodes[selected]));
}

AccessibleItems::Item ResourceView::accessibleNode(int node) const {
    const ResourceGraph &graph = picture_->graph;
    QStringList rows = rowsOf(graph.nodes[node]);
    const QString title = rows.takeFirst();
    for (const ResourceEdge &edge : graph.edges)
        if (edge.from == node)
            rows << sentenceOf(graph, edge);
    return {title, canvas_->rectOnScreen(toQt(picture_->geometry.nodes[node])), rows.join('\n')};
}

void ResourceView::showNothing(const QString &message) {
    layoutRunner_.cancel();
    picture_.reset();
    canvas_->setCaption({});
    canvas_->setMessage(message);
    table_->present({}, appearance_.theme());
}

/// Finds nothing while a new picture is pending, since the ids in the old one may be invalid.
ResourceHit ResourceView::hitAt(QPointF point) const {
    return picture_ && !isBusy() ? hitTest(picture_->geometry, point, hitTolerance / canvas_->zoom())
                                 : ResourceHit();
}

QString ResourceView::describeAt(QPointF point) const {
    const ResourceHit hit = hitAt(point);
    if (hit.node >= 0)
        return rowsOf(picture_->graph.nodes[hit.node]).join('\n');
    if (hit.edge < 0)
        return {};
    const ResourceEdge &edge = picture_->graph.edges[hit.edge];
    return sentenceOf(picture_->graph, edge) + tr("\nInstructions: %1").arg(edge.sites.size());
}

void ResourceView::choose(ResourceHit hit) {
    const ResourceNode *node = hit.node < 0 ? nullptr : &picture_->graph.nodes[hit.node];
    clickedFunction_ = node && node->isFunction() && node->kind != ResourceNode::Kind::External;
    if (clickedFunction_ && node->id == selection_.after().function) {
        emit showTextRequested();
    } else if (clickedFunction_) {
        selection_.setFunction(node->id);
    } else if (node || hit.edge >= 0) {
        // Each click goes on to the next instruction. An unused variable has only its declaration.
        const std::vector<Site> sites = sitesOf(picture_->graph, hit);
        const auto current = std::ranges::find(sites, selection_.value(), &Site::instruction);
        if (!sites.empty())
            goTo(current == sites.end() || current + 1 == sites.end() ? sites.front() : current[1]);
        else if (const ResourceNode &unused =
                     node ? *node : picture_->graph.nodes[picture_->graph.edges[hit.edge].to];
                 isForeign(unused.id) ? selection_.before().trace.history(foreignIdOf(unused.id)).empty()
                                      : selection_.trace().history(unused.id).empty())
            goTo({selection_.after().function, unused.id});
        else
            goTo({ValueId::None, unused.id});
    }
}

void ResourceView::moveSelection(int direction) {
    marked_ = moveIndex(marked_, direction, static_cast<int>(picture_->graph.nodes.size()));
    canvas_->reveal(toQt(picture_->geometry.nodes[marked_]));
    canvas_->repaintAll();
    canvas_->setAccessibleDescription(rowsOf(picture_->graph.nodes[marked_]).join('\n'));
}

void ResourceView::goTo(Site site) {
    if (shownStep() != selection_.step()) // The instruction is in the SPIR-V.
        selection_.goTo(shownStep());
    selection_.setFunction(site.function);
    const ValueId instruction = idInComparison(selection_, site.instruction);
    const Line *line = lineOf(*selection_.comparison(), instruction);
    selection_.focus(line ? line->block : ValueId::None, instruction);
    emit showTextRequested();
}

void ResourceView::showMenu(QPointF point, QPoint globalPos) {
    auto *menu = deletedOnClose(new QMenu(this));
    for (const auto signal : {&Selection::traceReplaced, &Selection::baselineChanged})
        connect(&selection_, signal, menu, &QMenu::close);
    const ResourceHit hit = hitAt(point);
    std::vector<Site> sites =
        hit.node >= 0 || hit.edge >= 0 ? sitesOf(picture_->graph, hit) : std::vector<Site>();
    sites.resize(std::min(sites.size(), maxMenuEntries));
    std::map<std::pair<bool, ValueId>, Comparison> comparisons;
    for (const Site &site : sites) {
        const bool inBaseline = isForeign(site.instruction);
        const ComparisonSide side =
            inBaseline ? selection_.before() : ComparisonSide{selection_.trace(), shownStep()};
        const ValueId function = inBaseline ? selection_.match().idBefore(site.function) : site.function;
        const auto [known, isNew] = comparisons.try_emplace({inBaseline, function});
        if (isNew)
            known->second = {inBaseline ? Listing() : listGlobal(side.trace, function, selection_.base()),
                             listGlobal(side.trace, function, side.step)};
        if (const Line *line =
                lineOf(known->second, inBaseline ? foreignIdOf(site.instruction) : site.instruction)) {
            const QString text = appearance_.nameOf(side.trace.nameAt(function, side.step)).left(40) + ": " +
                                 appearance_.nameOf(flattened(line->text)).left(80);
            menu->addAction(plainMenuText(text), this, [this, site] { goTo(site); });
        }
    }
    menu->addSeparator();
    menu->addAction(tr("Export graph…"), this, &ResourceView::exportPicture);
    menu->popup(globalPos);
}

void ResourceView::exportPicture() {
    if (!picture_) {
        emit failed(tr("There is no graph to export."));
        return;
    }
    savePicture(
        "resources",
        [picture = picture_, theme = appearance_.theme()] {
            return drawingOf(picture->graph, picture->geometry, theme);
        },
        [picture = picture_] { return dotOf(picture->graph); });
}

View *makeResourcesView(Workbench &workbench) {
    return new ResourceView(workbench.document, workbench.selection, workbench.appearance);
}

} // namespace irscope
