#include "views/tabs/cfg/cfg_view.h"

#include "analysis/cfg/contract.h"
#include "layout/loops.h"
#include "render/dot.h"
#include "render/routes.h"
#include "views/shell/workbench.h"
#include "views/tabs/cfg/block_order_pane.h"
#include "views/tabs/cfg/cfg_pane.h"
#include "views/widgets/widgets.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QSplitter>
#include <QToolBar>
#include <QToolButton>

namespace irscope {
namespace {

std::vector<BlockGroup> foldedLoops(const CfgDiff &cfg, const std::set<ValueId> &headers) {
    std::vector<BlockGroup> groups;
    if (headers.empty())
        return groups;
    for (const CfgLoop &loop : findLoops(measure(cfg)).loops) {
        if (!headers.contains(cfg.blocks[loop.header].id))
            continue;
        BlockGroup &group =
            groups.emplace_back(BlockGroup{"loop " + cfg.blocks[loop.header].name, {loop.header}});
        std::ranges::remove_copy(loop.nodes, std::back_inserter(group.blocks), loop.header);
    }
    return groups;
}

/// Returns the header of the folded loop at a point, or else of the innermost loop there.
ValueId loopAt(const CfgPane &pane, QPointF point, const std::set<ValueId> &folded) {
    const auto picture = pane.picture();
    int header = -1;
    for (const Geometry::Region &region : picture->shadedRegions)
        if (toQt(region.bounds).contains(point))
            header = region.header;
    if (const int block = pane.blockAt(point); block >= 0) {
        if (folded.contains(picture->cfg.blocks[block].id))
            return picture->cfg.blocks[block].id;
        const LoopForest forest = findLoops(picture->graph);
        header = forest.innermost[block] < 0 ? -1 : forest.loops[forest.innermost[block]].header;
    }
    return header < 0 ? ValueId::None : picture->cfg.blocks[header].id;
}

} // namespace

CfgView::CfgView(Selection &selection, const Appearance &appearance)
    : View(selection), appearance_(appearance), before_(new CfgPane(selection, appearance)),
      main_(new CfgPane(selection, appearance)), order_(new BlockOrderPane(selection, appearance)) {
    setNames(*before_, "graphBefore", tr("Control flow before"));
    setNames(*main_, "graph", tr("Control flow"));
    setFocusProxy(main_);
    auto *splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    for (CfgPane *pane : {before_, main_}) {
        splitter->addWidget(pane);
        splitter->setStretchFactor(splitter->indexOf(pane), 1);
        for (const auto signal : {&Canvas::doubleClicked, &Canvas::enterPressed})
            connect(pane, signal, this, [this, pane](QPointF point) { toggleFold(*pane, point); });
        connect(pane, &Canvas::menuRequested, this,
                [this, pane](QPointF point, QPoint globalPos) { showMenu(*pane, point, globalPos); });
    }
    splitter->addWidget(order_);
    setContent(makeToolbar(), splitter);
    connect(&selection, &Selection::traceReplaced, this, [this] { folded_.clear(); });
    connect(&appearance, &Appearance::changed, this, [this] {
        if (std::exchange(readable_, appearance_.readable()) != appearance_.readable())
            invalidate();
    });
}

QWidget *CfgView::makeToolbar() {
    auto *bar = new QToolBar;
    sideBySide_ = makeOption("graphsSideBySide", tr("Side by side"),
                             tr("Before and after as two graphs, not merged into one"), false);
    showsOrder_ = named("blockOrder", new QAction(tr("Block order"), this));
    showsOrder_->setToolTip(
        tr("The blocks in their linear order, before and after. It opens when blocks moved"));
    showsOrder_->setCheckable(true);
    connect(showsOrder_, &QAction::triggered, this, [this](bool isWanted) {
        orderChoice_ = isWanted == haveBlocksMoved() ? std::nullopt : std::optional(isWanted);
        invalidate();
    });
    onlyChanges_ =
        makeOption("onlyChanges", tr("Only changes"), tr("Only the neighbourhood of what changed"), false);
    QAction *dominators = makeOption(
        "dominators", tr("Dominators"),
        tr("Arrows from each block's immediate dominator; select a block to see what it dominates"), false);
    QAction *animated =
        makeOption("animate", tr("Animate steps"), tr("Move blocks smoothly between steps"), true);
    for (CfgPane *pane : {before_, main_}) {
        pane->setDominatorsShown(dominators->isChecked());
        pane->setAnimated(animated->isChecked());
        connect(dominators, &QAction::toggled, pane, &CfgPane::setDominatorsShown);
        connect(animated, &QAction::toggled, pane, &CfgPane::setAnimated);
    }
    bar->addActions({sideBySide_, showsOrder_, onlyChanges_, dominators});
    bar->addSeparator();
    QAction *fit = bar->addAction(tr("Fit"), this, [this] {
        before_->fit();
        main_->fit();
    });
    fit->setObjectName("fit");
    fit->setToolTip(tr("Show the whole graph (0)"));

    engine_ = new QComboBox;
    setNames(*engine_, "layoutEngine", tr("Layout"));
    engine_->setToolTip(tr("The layout engine"));
    engine_->setFocusPolicy(Qt::TabFocus);
    engine_->addItems({tr("Layered"), tr("Graphviz")});
    connect(engine_, &QComboBox::currentIndexChanged, this, &CfgView::invalidate);
    bar->addWidget(engine_);

    auto *more = new QToolButton;
    more->setText(tr("More"));
    more->setPopupMode(QToolButton::InstantPopup);
    more->setMenu(new QMenu(more));
    more->menu()->addAction(animated);
    more->menu()->addAction(tr("Export graph…"), this, &CfgView::exportPicture)->setObjectName("exportGraph");
    bar->addWidget(more);

    addFindField(*bar, "findBlock", tr("Find block"));
    connect(find_, &QLineEdit::textEdited, this, [this] { findBlock(false); });
    connect(find_, &QLineEdit::returnPressed, this, [this] { findBlock(true); });
    return bar;
}

bool CfgView::isBusy() const {
    return isVisible() && (before_->isBusy() || main_->isBusy());
}

bool CfgView::haveBlocksMoved() const {
    return std::ranges::count(movedBlocks(*selection_.comparison()), true) > 0;
}

void CfgView::refresh() {
    const bool split = sideBySide_->isChecked();
    before_->setVisible(split);
    showsOrder_->setEnabled(selection_.after().function != ValueId::None);
    showsOrder_->setChecked(showsOrder_->isEnabled() && orderChoice_.value_or(haveBlocksMoved()));
    order_->setVisible(showsOrder_->isChecked());
    before_->setCaption(tr("Before: %1").arg(selection_.titleOf(selection_.before())));
    main_->setCaption(split ? tr("After: %1").arg(selection_.titleOf(selection_.after())) : QString());
    if (split)
        present(*before_, CfgSide::Before);
    else
        before_->showNothing({});
    present(*main_, split ? CfgSide::After : CfgSide::Merged);
    if (!order_->isHidden())
        order_->present(*selection_.comparison(readable_));
}

void CfgView::present(CfgPane &pane, CfgSide side) {
    if (selection_.after().function == ValueId::None)
        return pane.showNothing(tr("Choose a function to see its control flow."));
    const std::shared_ptr<const Comparison> comparison = selection_.comparison(readable_);
    CfgDiff cfg = cfgOf(*comparison, side);
    if (cfg.blocks.empty())
        return pane.showNothing(
            selection_.comparesRuns()
                ? tr("The function has no body in %1.")
                      .arg(selection_.titleOf(side == CfgSide::Before ? selection_.before()
                                                                      : selection_.after()))
                : tr("The function has no body at this step."));
    if (const std::vector<BlockGroup> loops = foldedLoops(cfg, folded_); !loops.empty())
        cfg = contract(cfg, loops);
    if (onlyChanges_->isChecked())
        cfg = contract(cfg, farFromChanges(cfg));
    pane.present(comparison, std::move(cfg), LayoutEngine(engine_->currentIndex()));
}

void CfgView::findBlock(bool next) {
    const QString wanted = find_->text().startsWith('%') ? find_->text().mid(1) : find_->text();
    const std::shared_ptr<const Comparison> comparison = selection_.comparison(readable_);
    const CfgDiff cfg = cfgOf(*comparison, CfgSide::Merged);
    std::vector<ValueId> matches;
    for (const CfgBlock &block : cfg.blocks)
        if (const QString name = displayName(block.name);
            !wanted.isEmpty() && name.contains(wanted, Qt::CaseInsensitive))
            matches.insert(name == wanted ? matches.begin() : matches.end(), block.id);
    if (matches.empty())
        return;
    const auto current = std::ranges::find(matches, selection_.block());
    selection_.focus(next && current != matches.end() && current + 1 != matches.end() ? current[1]
                                                                                      : matches.front(),
                     ValueId::None);
    for (CfgPane *pane : {before_, main_})
        pane->revealSelection();
}

void CfgView::toggleFold(const CfgPane &pane, QPointF point) {
    const ValueId header = loopAt(pane, point, folded_);
    if (header == ValueId::None)
        return;
    if (folded_.erase(header) == 0)
        folded_.insert(header);
    selection_.focus(header, ValueId::None); // The selected block keeps its position on the screen.
    invalidate();
}

void CfgView::showMenu(const CfgPane &pane, QPointF point, QPoint globalPos) {
    auto *menu = deletedOnClose(new QMenu(this));
    const ValueId header = loopAt(pane, point, folded_);
    menu->addAction(folded_.contains(header) ? tr("Unfold this loop") : tr("Fold this loop"), this,
                    [this, &pane, point] {
                        if (pane.picture())
                            toggleFold(pane, point);
                    })
        ->setEnabled(header != ValueId::None);
    menu->addAction(tr("Unfold all loops"), this,
                    [this] {
                        folded_.clear();
                        invalidate();
                    })
        ->setEnabled(!folded_.empty());
    menu->addSeparator();
    menu->addAction(tr("Export graph…"), this, &CfgView::exportPicture);
    menu->popup(globalPos);
}

void CfgView::exportPicture() {
    const auto picture = main_->picture();
    if (!picture) {
        emit failed(tr("There is no graph to export. Choose a function first."));
        return;
    }
    savePicture(
        displayName(picture->cfg.name),
        [picture, theme = appearance_.theme()] { return drawingOf(picture->cfg, picture->geometry, theme); },
        [picture] { return dotOf(picture->cfg); });
}

View *makeControlFlowView(Workbench &workbench) {
    return new CfgView(workbench.selection, workbench.appearance);
}

} // namespace irscope
