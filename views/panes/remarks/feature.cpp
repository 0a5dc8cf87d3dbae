/// The Remarks pane: the remarks of the whole run, with filters.
#include "views/panes/remarks/remark_model.h"
#include "views/shell/workbench.h"
#include "views/widgets/go_to_value.h"
#include "views/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>

namespace irscope {
namespace {

class RemarksPane : public QWidget {
public:
    RemarksPane(Selection &selection, const Appearance &appearance)
        : selection_(selection), model_(selection, appearance) {
        setNames(*kind_, "remarkKind", tr("Kind of remark"));
        kind_->addItems({tr("All kinds"), tr("Done"), tr("Missed"), tr("Note")});
        setNames(*pass_, "remarkPass", tr("Pass"));
        pass_->addItem(tr("All passes"));
        pass_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        setNames(*text_, "remarkText", tr("Filter the remarks"));
        text_->setPlaceholderText(tr("Filter"));
        text_->setClearButtonEnabled(true);
        setNames(*table_, "remarks", tr("Remarks"));
        table_->setModel(&model_);
        styleAsList(*table_, RemarkModel::Message);
        for (const auto &[column, characters] : {std::pair(RemarkModel::Kind, 9),
                                                 {RemarkModel::Pass, 15},
                                                 {RemarkModel::Function, 19},
                                                 {RemarkModel::Place, 18}})
            table_->setColumnWidth(column, characters * fontMetrics().horizontalAdvance('0'));
        table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
        table_->setSortingEnabled(true);
        setFocusProxy(table_);
        QBoxLayout *filters = hbox({kind_, pass_, oneFunction_, systemHeaders_, {text_, 1}, count_});
        filters->setSpacing(8);
        layOutPane(*this, {filters, table_});

        connect(table_, &QTableView::clicked, this, &RemarksPane::goTo);
        addWidgetShortcut(*table_, tr("Go to the remark"), Qt::Key_Return,
                          [this] { goTo(table_->currentIndex()); });
        for (const QComboBox *box : {kind_, pass_})
            connect(box, &QComboBox::activated, this, &RemarksPane::refresh);
        for (const QCheckBox *box : {oneFunction_, systemHeaders_})
            connect(box, &QCheckBox::toggled, this, &RemarksPane::refresh);
        connect(text_, &QLineEdit::textChanged, this, &RemarksPane::refresh);
        connect(&selection, &Selection::traceReplaced, this, [this] { model_.clearRemarks(); });
        for (const auto signal : {&Selection::traceGrew, &Selection::locationChanged})
            connect(&selection, signal, this, &RemarksPane::refresh);
        connect(&appearance, &Appearance::changed, table_->viewport(), qOverload<>(&QWidget::update));
    }

    [[nodiscard]] QSize sizeHint() const override { return {600, 240}; }

protected:
    void showEvent(QShowEvent *) override { refresh(); }

private:
    void refresh() {
        if (!isVisible())
            return;
        const QString pass = pass_->currentData().toString();
        model_.refresh({kind_->currentIndex() == 0 ? std::nullopt
                                                   : std::optional(Remark::Kind(kind_->currentIndex() - 1)),
                        pass.toStdString(), oneFunction_->isChecked() ? selection_.function() : ValueId::None,
                        systemHeaders_->isChecked(), text_->text().trimmed()});
        // The chosen pass stays listed, even if a new run has no remark of it.
        std::set<std::string> passes = model_.passes();
        passes.insert(pass.toStdString());
        passes.erase("");
        if (std::exchange(listedPasses_, passes) != passes) {
            while (pass_->count() > 1)
                pass_->removeItem(1);
            for (const std::string &name : passes)
                pass_->addItem(displayName(name), QString::fromStdString(name));
            pass_->setCurrentIndex(std::max(pass_->findData(pass), 0));
        }
        count_->setText(model_.inSystemHeaders() == 0 ? tr("%L1 shown").arg(model_.rowCount())
                                                      : tr("%L1 shown, %L2 more in system headers")
                                                            .arg(model_.rowCount())
                                                            .arg(model_.inSystemHeaders()));
    }

    void goTo(const QModelIndex &row) {
        if (!row.isValid())
            return;
        const RunRemark chosen = model_.remarkAt(row.row());
        const Remark &remark = *chosen.remark;
        goToValue(selection_, chosen.step, remark.functionId, remark.block, remark.instruction);
        if (remark.position.line != 0)
            emit selection_.sourceRequested(remark.position);
        table_->setFocus();
    }

    Selection &selection_;
    RemarkModel model_;
    std::set<std::string> listedPasses_;
    QComboBox *kind_ = new QComboBox;
    QComboBox *pass_ = new QComboBox;
    QCheckBox *oneFunction_ = named("remarksOfFunction", new QCheckBox(tr("Only the selected function")));
    QCheckBox *systemHeaders_ = named("remarksOfSystemHeaders", new QCheckBox(tr("System headers")));
    QLineEdit *text_ = new QLineEdit;
    QLabel *count_ = named("remarkCount", new QLabel);
    QTableView *table_ = new QTableView;
};

} // namespace

void addRemarks(Workbench &workbench) {
    auto *pane = new RemarksPane(workbench.selection, workbench.appearance);
    const QAction *show =
        workbench.addPane("remarksPane", QObject::tr("Remarks"), Workbench::DockArea::Below, pane,
                          QObject::tr("Remar&ks of the run"), Qt::CTRL | Qt::SHIFT | Qt::Key_R);
    QObject::connect(show, &QAction::triggered, pane, qOverload<>(&QWidget::setFocus));
    QObject::connect(
        &workbench.selection, &Selection::traceReplaced, pane,
        [&workbench] {
            if (hasOnlyRemarks(workbench.selection.trace())) {
                workbench.showView("result");
                workbench.showPane("remarksPane");
            }
        },
        Qt::QueuedConnection);
}

} // namespace irscope
