#include "views/panes/functions/function_list.h"

#include "views/widgets/icons.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <QTableView>

namespace irscope {

/// Keeps the functions that match the search. An exact match comes first, and then each group in turn.
class FunctionOrder : public QSortFilterProxyModel {
public:
    FunctionOrder(FunctionModel &model, QObject *parent) : QSortFilterProxyModel(parent), model_(model) {
        setSourceModel(&model);
        setDynamicSortFilter(false); // Otherwise rows would move while the run goes on.
    }

    void update(const QString &text, bool onlyDifferent, int column, Qt::SortOrder order) {
        text_ = text;
        onlyDifferent_ = onlyDifferent;
        column_ = column;
        order_ = order;
        ranks_.clear();
        for (int row = 0; row < model_.rowCount(); ++row)
            ranks_.push_back(model_.isNamed(row, text) ? -1 : int(model_.groupAt(row)));
        invalidate();
        sort(0);
    }

protected:
    [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex &) const override {
        const RunDiff::FunctionDiff *entry = model_.diffAt(row);
        return (!onlyDifferent_ || !entry || entry->differs()) &&
               (text_.isEmpty() || model_.matches(row, text_));
    }

    [[nodiscard]] bool lessThan(const QModelIndex &left, const QModelIndex &right) const override {
        const auto rankOf = [this](const QModelIndex &index) { return ranks_.value(index.row()); };
        if (rankOf(left) != rankOf(right) || column_ < 0)
            return std::pair(rankOf(left), left.row()) < std::pair(rankOf(right), right.row());
        const auto keyOf = [this](const QModelIndex &index) {
            return index.siblingAtColumn(column_).data(FunctionModel::SortRole);
        };
        return QVariant::compare(keyOf(left), keyOf(right)) ==
               (order_ == Qt::AscendingOrder ? QPartialOrdering::Less : QPartialOrdering::Greater);
    }

private:
    const FunctionModel &model_;
    QString text_;
    bool onlyDifferent_ = false;
    int column_ = -1;
    Qt::SortOrder order_ = Qt::AscendingOrder;
    QList<int> ranks_;
};

FunctionList::FunctionList(Selection &selection, const Appearance &appearance, QWidget &window)
    : QFrame(&window, Qt::Popup), selection_(selection),
      model_(new FunctionModel(selection, appearance, this)), order_(new FunctionOrder(*model_, this)),
      filter_(new QLineEdit), table_(new QTableView), onlyDifferent_(named("onlyDifferent", new QCheckBox)),
      summary_(plainLabel()) {
    setFrameShape(StyledPanel);
    setNames(*filter_, "functionFilter", tr("Search the functions"));
    filter_->setPlaceholderText(tr("Search by name or by mangled name"));
    filter_->addAction(icon("search"), QLineEdit::LeadingPosition);
    onlyDifferent_->setFocusPolicy(Qt::TabFocus);
    summary_->setForegroundRole(QPalette::PlaceholderText);
    summary_->setIndent(2);
    makeTable();
    layOutPane(*this, {filter_, table_, hbox({{summary_, 1}, onlyDifferent_})}, 6, {6, 6, 6, 6});

    connect(filter_, &QLineEdit::textChanged, this, &FunctionList::search);
    connect(onlyDifferent_, &QCheckBox::toggled, this, &FunctionList::search);
    const auto follow = [this] {
        showBaseline();
        if (isVisible())
            search();
    };
    connect(order_, &QAbstractItemModel::modelReset, this, follow, Qt::QueuedConnection);
    connect(model_, &QAbstractItemModel::rowsInserted, this, follow, Qt::QueuedConnection);
    showBaseline();
}

void FunctionList::makeTable() {
    setNames(*table_, "functions", tr("Functions"));
    table_->setModel(order_);
    styleAsList(*table_, FunctionModel::Name);
    table_->setFocusPolicy(Qt::NoFocus);       // The search field passes the arrow keys on.
    table_->setTextElideMode(Qt::ElideMiddle); // Names differ at their ends.
    for (int column = FunctionModel::Note; column <= FunctionModel::Growth; ++column)
        table_->setColumnWidth(column, fontMetrics().horizontalAdvance(tr("Changes")) + 14);
    QHeaderView &header = *table_->horizontalHeader();
    header.setSortIndicator(-1, Qt::AscendingOrder);
    header.setSortIndicatorClearable(true);
    header.setSortIndicatorShown(true);
    connect(&header, &QHeaderView::sortIndicatorChanged, this, &FunctionList::search);
    connect(table_, &QTableView::clicked, this, &FunctionList::choose);
}

void FunctionList::showBaseline() {
    const bool compares = selection_.baseline();
    for (int column = FunctionModel::Changes; column <= FunctionModel::Growth; ++column)
        table_->setColumnHidden(column, compares != (column >= FunctionModel::Difference));
    onlyDifferent_->setVisible(compares);
    const RunDiff *diff = diffOfAllFunctions(selection_);
    onlyDifferent_->setText(tr("Only those that differ") +
                            (diff ? QStringLiteral(" (%L1)").arg(diff->functionsThatDiffer()) : QString()));
}

int FunctionList::rowOfSelection() const {
    return order_->mapFromSource(model_->index(model_->rowOf(selection_.after().function), 0)).row();
}

void FunctionList::search() {
    const QString text = filter_->text().trimmed();
    const QHeaderView &header = *table_->horizontalHeader();
    order_->update(text, onlyDifferent_->isChecked(), header.sortIndicatorSection(),
                   header.sortIndicatorOrder());
    table_->doItemsLayout(); // Otherwise the scroll range is still the old list's.
    table_->setCurrentIndex(order_->index(text.isEmpty() ? std::max(rowOfSelection(), 0) : 0, 0));
    table_->scrollTo(table_->currentIndex());

    std::array<int, 3> counts{};
    for (int row = 0; row < order_->rowCount(); ++row)
        if (const int source = order_->mapToSource(order_->index(row, 0)).row(); source > 0)
            ++counts.at(number(model_->groupAt(source)));
    const std::array words = {tr("%L1 of your own"), tr("%L1 deleted"), tr("%L1 from libraries")};
    QStringList parts;
    for (std::size_t group = 0; group < counts.size(); ++group)
        if (counts[group] > 0)
            parts << words[group].arg(counts[group]);
    summary_->setText(parts.isEmpty() ? tr("No function") : parts.join(", "));
}

void FunctionList::popUp(const QWidget &anchor) {
    const QWidget &window = *parentWidget();
    const int line = fontMetrics().height();
    const int rows = std::clamp(model_->rowCount(), 6, 22);
    resize(QSize(40 * line, rows * table_->verticalHeader()->defaultSectionSize() + 7 * line)
               .boundedTo(window.size() * 0.9));
    QPoint corner =
        anchor.isVisible() ? anchor.mapTo(&window, QPoint(0, anchor.height() + 2)) : QPoint(line, 3 * line);
    corner.setX(std::min(corner.x(), window.width() - width()));
    move(window.mapToGlobal(corner));
    filter_->clear();
    show();
    filter_->setFocus();
    search();
}

void FunctionList::walk(int direction) {
    filter_->clear();
    search();
    choose(order_->index(moveIndex(rowOfSelection(), direction, order_->rowCount()), 0));
}

void FunctionList::choose(const QModelIndex &row) {
    if (!row.isValid())
        return;
    hide();
    selection_.setFunction(model_->functionAt(order_->mapToSource(row).row()));
}

void FunctionList::keyPressEvent(QKeyEvent *event) {
    const int key = event->key();
    const int page = table_->viewport()->height() / table_->verticalHeader()->defaultSectionSize();
    const int rows = (key == Qt::Key_Down) - (key == Qt::Key_Up) +
                     page * ((key == Qt::Key_PageDown) - (key == Qt::Key_PageUp));
    if (rows != 0)
        table_->setCurrentIndex(
            order_->index(moveIndex(table_->currentIndex().row(), rows, order_->rowCount()), 0));
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        choose(table_->currentIndex());
    else
        QFrame::keyPressEvent(event);
}

void FunctionList::mousePressEvent(QMouseEvent *event) {
    // A click on the button that opened the list closes it, and must not open it again.
    const QWidget *under =
        parentWidget()->childAt(parentWidget()->mapFromGlobal(event->globalPosition().toPoint()));
    setAttribute(Qt::WA_NoMouseReplay, under && under->inherits("irscope::FunctionButton"));
    QFrame::mousePressEvent(event);
}

} // namespace irscope
