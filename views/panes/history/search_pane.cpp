#include "views/panes/history/search_pane.h"

#include "views/widgets/arrow_keys.h"
#include "views/widgets/go_to_value.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>

namespace irscope {

SearchPane::SearchPane(const Document &document, Selection &selection, const Appearance &appearance)
    : document_(document), selection_(selection), model_(new SearchMatchModel(selection, appearance, this)),
      field_(new QLineEdit),
      onlyFunction_(named("searchOnlyFunction", new QCheckBox(tr("Only this function")))),
      status_(named("searchStatus", plainLabel())) {
    setNames(*field_, "searchSteps", tr("Search all steps"));
    field_->setPlaceholderText(tr("Text, then Enter"));
    field_->setClearButtonEnabled(true);
    auto *all = named("searchAll", new QCheckBox(tr("Every change in number")));
    all->setToolTip(tr("List also the steps after which more or fewer lines hold the text"));
    status_->setForegroundRole(QPalette::PlaceholderText);

    QBoxLayout *controls = hbox({{field_, 1}, onlyFunction_, all, {status_, 1}});
    controls->setSpacing(8);
    layOutPane(*this, {controls, makeTable()});

    const auto submit = [this] {
        query_ = field_->text().trimmed().isEmpty() ? QString() : field_->text();
        lastSearch_.reset();
        refresh();
    };
    connect(field_, &QLineEdit::returnPressed, this, submit);
    connect(field_, &QLineEdit::textChanged, this, [submit](const QString &text) {
        if (text.isEmpty())
            submit();
    });
    connect(all, &QCheckBox::toggled, this, [this](bool checked) {
        model_->setListsAll(checked);
        updateStatus();
    });
    connect(onlyFunction_, &QCheckBox::toggled, this, &SearchPane::refresh);
    connect(&selection, &Selection::locationChanged, this, &SearchPane::refresh);
    connect(&document, &Document::finished, this, &SearchPane::refresh);
    connect(&selection, &Selection::traceReplaced, this, [this] {
        job_.cancel();
        lastSearch_.reset();
        model_->show({});
    });
}

QWidget *SearchPane::makeTable() {
    auto *table = new QTableView;
    setNames(*table, "searchMatches", tr("Steps with the text"));
    table->setModel(model_);
    keepArrowKeys(*table); // Its rows are steps too.
    styleAsList(*table, SearchMatchModel::Text);
    const int digit = fontMetrics().horizontalAdvance('0');
    for (const auto &[column, digits] : {std::pair(SearchMatchModel::Number, 7),
                                         {SearchMatchModel::Pass, 18},
                                         {SearchMatchModel::Function, 20},
                                         {SearchMatchModel::Effect, 19}})
        table->setColumnWidth(column, digits * digit);
    const auto go = [this](const QModelIndex &index) {
        if (!index.isValid())
            return;
        const SearchMatch searchMatch = model_->at(index.row()); // A copy: goToValue may reset the model.
        goToValue(selection_, searchMatch.step, searchMatch.global, searchMatch.block, searchMatch.value);
    };
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [go](const QItemSelection &rows) { go(rows.indexes().value(0)); });
    connect(table, &QTableView::clicked, this, go);
    connect(table, &QTableView::activated, this, go);
    table_ = table;
    keepArrowKeys(*field_);
    return table;
}

void SearchPane::startTyping() {
    field_->setFocus();
    field_->selectAll();
}

void SearchPane::keyPressEvent(QKeyEvent *event) {
    if (event->key() != Qt::Key_Down || !field_->hasFocus())
        return QWidget::keyPressEvent(event);
    table_->setFocus();
    table_->selectRow(0);
}

void SearchPane::showEvent(QShowEvent *) {
    refresh();
}

void SearchPane::refresh() {
    const TextSearch search{query_.toStdString(),
                            onlyFunction_->isChecked() ? selection_.function() : ValueId::None,
                            selection_.reached()};
    // A run that is still going is searched again when it ends, not each time that it grows.
    const bool isUpToDate = lastSearch_ && lastSearch_->global == search.global &&
                            (lastSearch_->last == search.last || document_.isBusy());
    if (isUpToDate || !isVisible())
        return;
    job_.cancel();
    lastSearch_ = search;
    model_->show({});
    if (!search.text.empty() && selection_.trace().hasInput())
        start();
    updateStatus();
}

void SearchPane::start() {
    // The thread gets a copy of the trace, since the original may grow or be destroyed.
    auto find = [trace = std::make_shared<const Trace>(selection_.trace()),
                 search = *lastSearch_](QPromise<std::vector<SearchMatch>> &promise) {
        promise.setProgressRange(0, 100);
        promise.addResult(searchSteps(*trace, search, [&](double done) {
            promise.setProgressValue(int(100 * done));
            return !promise.isCanceled();
        }));
    };
    job_.start(inBackground(std::move(find)), [this](std::vector<SearchMatch> matches) {
        model_->show(std::move(matches));
        updateStatus();
    });
    connect(job_.watcher(), &QFutureWatcherBase::progressValueChanged, this, &SearchPane::updateStatus);
}

void SearchPane::updateStatus() {
    const int count = model_->rowCount();
    status_->setText(!lastSearch_ || lastSearch_->text.empty() ? QString()
                     : isBusy()   ? tr("Searching, %1%").arg(job_.watcher()->progressValue())
                     : count == 0 ? tr("Not found up to step %L1").arg(number(lastSearch_->last))
                                  : tr("%L1 found up to step %L2").arg(count).arg(number(lastSearch_->last)));
}

} // namespace irscope
