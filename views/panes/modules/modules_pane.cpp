#include "views/panes/modules/modules_pane.h"

#include "views/shell/document_controller.h"
#include "views/shell/workbench.h"
#include "views/widgets/arrow_keys.h"
#include "views/widgets/widgets.h"
#include "workspace/projects/module_search.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeView>

namespace irscope {
namespace {

/// Returns the options with which the project was opened, without those that are about one module.
RunOptions optionsForAnyModule(RunOptions options) {
    options.step.reset();
    options.function.reset();
    options.pendingOptions.function.clear();
    options.skipped.clear();
    options.edits.clear();
    options.settings.isolation = {};
    options.givenOptions.insert("--view");
    return options;
}

} // namespace

bool ModulesPane::Filter::filterAcceptsRow(int row, const QModelIndex &parent) const {
    const auto &model = static_cast<const ModuleModel &>(*sourceModel());
    const ModulePlace place = model.placeAt(model.index(row, 0, parent));
    const auto isHere = [&](const ModulePlace &other) {
        return other.entry == place.entry && (place.unit.empty() || place.unit == other.unit);
    };
    return (found.empty() || std::ranges::any_of(found, isHere)) &&
           (QSortFilterProxyModel::filterAcceptsRow(row, parent) ||
            (parent.isValid() && QSortFilterProxyModel::filterAcceptsRow(parent.row(), {})));
}

void ModulesPane::Filter::setFound(std::vector<ModulePlace> places) {
    found = std::move(places);
    invalidate();
}

ModulesPane::ModulesPane(Workbench &workbench)
    : workbench_(workbench), filterField_(new QLineEdit), functionField_(new QLineEdit),
      stop_(named("stopModuleSearch", new QPushButton(tr("Stop")))),
      status_(named("modulesStatus", plainLabel())), tree_(new QTreeView),
      toFunction_(workbench.document, workbench.selection) {
    filter_.setSourceModel(&model_);
    filter_.setFilterCaseSensitivity(Qt::CaseInsensitive);
    filter_.setRecursiveFilteringEnabled(true);
    setNames(*filterField_, "moduleFilter", tr("Filter the modules"));
    filterField_->setPlaceholderText(tr("Filter by name"));
    setNames(*functionField_, "moduleFunction", tr("Find the module of a function"));
    functionField_->setPlaceholderText(tr("Find a function, then Enter"));
    status_->setForegroundRole(QPalette::PlaceholderText);
    setNames(*tree_, "modules", tr("Modules"));
    tree_->setModel(&filter_);
    tree_->setHeaderHidden(true);
    tree_->setUniformRowHeights(true);
    tree_->setRootIsDecorated(false);
    tree_->setItemsExpandable(false);
    tree_->setTextElideMode(Qt::ElideLeft);
    setFocusProxy(filterField_);
    layOutPane(*this, {filterField_, hbox({{functionField_, 1}, stop_}), {tree_, 1}, status_});
    stop_->hide();

    const auto openRow = [this](const QModelIndex &row) {
        if (row.isValid())
            open(model_.placeAt(filter_.mapToSource(row)));
    };
    connect(tree_, &QTreeView::clicked, this, openRow);
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
        addWidgetShortcut(*tree_, {}, key, [this, openRow] { openRow(tree_->currentIndex()); });
    for (QLineEdit *field : {filterField_, functionField_}) {
        field->setClearButtonEnabled(true);
        keepArrowKeys(*field);
    }
    keepArrowKeys(*tree_);
    connect(filterField_, &QLineEdit::textChanged, this, [this](const QString &text) {
        filter_.setFilterFixedString(text.trimmed());
        tree_->expandAll();
        showStatus();
    });
    connect(filterField_, &QLineEdit::returnPressed, this, [this, openRow] { openRow(filter_.index(0, 0)); });
    connect(functionField_, &QLineEdit::returnPressed, this, &ModulesPane::startSearch);
    connect(functionField_, &QLineEdit::textChanged, this, &ModulesPane::stopSearch);
    connect(stop_, &QPushButton::clicked, this, &ModulesPane::stopSearch);
    addWidgetShortcut(*functionField_, {}, Qt::Key_Escape, [this] { stopSearch(); });
}

void ModulesPane::keyPressEvent(QKeyEvent *event) {
    if (event->key() != Qt::Key_Down || tree_->hasFocus())
        return QWidget::keyPressEvent(event);
    tree_->setFocus();
    tree_->setCurrentIndex(filter_.index(0, 0));
}

bool ModulesPane::refresh() {
    const OpenProject &current = workbench_.documents().project();
    const std::shared_ptr<const Project> &shown = model_.project();
    const bool isSame = current.project && shown && current.project->names == shown->names;
    if (!isSame && (current.project || shown || workbench_.document.modules().all.empty())) {
        functionField_->clear();
        filterField_->clear();
    }
    model_.setProject(current.project);
    const QModelIndex row = model_.setOpen(current.entry, workbench_.document.modules());
    tree_->expandAll();
    tree_->setCurrentIndex(filter_.mapFromSource(row));
    if (!isBusy())
        showStatus();
    return model_.rowCount() > 0;
}

void ModulesPane::open(ModulePlace place) {
    // The row of an entry that is not open does not say which of its modules has the function.
    if (const auto found = std::ranges::find(filter_.found, place.entry, &ModulePlace::entry);
        found != filter_.found.end() && place.unit.empty())
        place = *found;
    const OpenProject &current = workbench_.documents().project();
    if (!current.project || current.entry == place.entry) {
        if (!place.unit.empty() && place.unit != workbench_.document.modules().chosen)
            workbench_.document.setModule(place.unit);
        selectFunction();
        return;
    }
    RunOptions options = optionsForAnyModule(current.options);
    options.settings.module = nameOf(*current.project, place);
    workbench_.documents().open(options, [this] { selectFunction(); });
}

void ModulesPane::selectFunction() {
    toFunction_.start([this, function = filter_.found.empty() ? "" : function_] {
        Selection &selection = workbench_.selection;
        if (!selection.isCurrent())
            return false;
        if (function.empty()) {
            // The function that was selected is usually not in another module of the command.
            const std::vector<ValueId> &functions = selection.trace().functions();
            if (!functions.empty() && std::ranges::count(functions, selection.function()) == 0)
                selection.setFunction(functions.front());
            return true;
        }
        const Result<ValueId> found = selection.trace().findFunction(function, selection.step());
        if (found)
            selection.setFunction(*found);
        else if (!workbench_.document.isBusy() && !workbench_.document.failure())
            workbench_.showWarning(QString::fromStdString(found.failure().message));
        return found || !workbench_.document.isBusy();
    });
}

void ModulesPane::startSearch() {
    stopSearch();
    function_ = functionField_->text().trimmed().toStdString();
    if (function_.empty())
        return;
    const OpenProject &current = workbench_.documents().project();
    if (!current.project) {
        std::vector<ModulePlace> places;
        for (std::string &unit : modulesDefining(workbench_.document.modules(), function_))
            places.push_back({0, std::move(unit)});
        showFound(places.empty() ? Result<std::vector<ModulePlace>>(Failure()) : places);
        return;
    }
    stop_->show();
    showStatus(tr("Reading the sources"));
    search_ = searchModules({current.project, optionsForAnyModule(current.options), function_, true,
                             [this](const QString &progress) { showStatus(progress); }});
    search_.start([this](const Result<std::vector<ModulePlace>> &found) { showFound(found); });
}

void ModulesPane::stopSearch() {
    search_ = {};
    stop_->hide();
    filter_.setFound({});
    tree_->expandAll();
    showStatus();
}

void ModulesPane::showFound(const Result<std::vector<ModulePlace>> &found) {
    stop_->hide();
    if (!found) {
        showStatus(tr("No module defines %1").arg(QString::fromStdString(function_)));
        if (!found.failure().message.empty())
            workbench_.showWarning(QString::fromStdString(found.failure().message));
        return;
    }
    filterField_->clear();
    filter_.setFound(*found);
    tree_->expandAll();
    showStatus();
    if (std::ranges::count(*found, found->front().entry, &ModulePlace::entry) == std::ssize(*found))
        open(found->front());
}

void ModulesPane::showStatus(const QString &text) {
    const int all = model_.rowCount();
    const int shown = filter_.rowCount();
    status_->setText(!text.isEmpty()          ? text
                     : !filter_.found.empty() ? tr("Defined in %L1 of %L2").arg(shown).arg(all)
                     : shown != all           ? tr("%L1 of %L2 modules").arg(shown).arg(all)
                     : all == 1               ? tr("1 module")
                                              : tr("%L1 modules").arg(all));
}

void addModules(Workbench &workbench) {
    auto *pane = new ModulesPane(workbench);
    QAction *show = workbench.addPane("modulesPane", QObject::tr("Modules"), Workbench::DockArea::Below, pane,
                                      QObject::tr("M&odules"), Qt::CTRL | Qt::SHIFT | Qt::Key_M);
    QObject::connect(show, &QAction::triggered, pane, qOverload<>(&QWidget::setFocus));
    show->setVisible(false);
    // The pane opens by itself only once, so that it stays closed if the user has closed it.
    const auto update = [&workbench, pane, show, dock = workbench.panes().back()] {
        const bool hasChoice = pane->refresh();
        if (!hasChoice)
            dock->hide();
        else if (!show->isVisible())
            workbench.showPane(dock->objectName());
        show->setVisible(hasChoice);
        dock->toggleViewAction()->setVisible(hasChoice);
    };
    QObject::connect(&workbench.documents(), &DocumentController::loaded, pane, update);
    QObject::connect(&workbench.document, &Document::modulesChanged, pane, update, Qt::QueuedConnection);
    workbench.waitFor([pane] { return pane->isBusy(); });
}

} // namespace irscope
