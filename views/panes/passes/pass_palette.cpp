#include "views/panes/passes/pass_palette.h"

#include "pipeline/text.h"
#include "views/widgets/widgets.h"

#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace irscope {

PassPalette::PassPalette(std::vector<CataloguedPass> passes, bool hasPlugins, QWidget *parent)
    : QDialog(parent), passes_(std::move(passes)), hasPlugins_(hasPlugins), list_(new QTreeWidget) {
    setWindowTitle(tr("Add a pass"));
    resize(720, 440);
    auto *field = new QLineEdit;
    field->setAccessibleName(tr("Search the passes"));
    list_->setAccessibleName(tr("Passes"));
    field->setPlaceholderText(tr("Search %1 passes").arg(passes_.size()));
    list_->setHeaderLabels({tr("Pass"), tr("Runs on"), tr("About, or parameters")});
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setColumnWidth(0, 240);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton *add = buttons->addButton(tr("Add"), QDialogButtonBox::AcceptRole);
    QLabel *about = named("aboutPass", plainLabel());
    about->setWordWrap(true);
    about->setAlignment(Qt::AlignTop);
    about->setMinimumHeight(4 * fontMetrics().lineSpacing());
    vbox({field, {list_, 1}, about, buttons}, this);
    add->setDefault(true);

    connect(field, &QLineEdit::textChanged, this, &PassPalette::search);
    connect(list_, &QTreeWidget::currentItemChanged, add, [add, about](const QTreeWidgetItem *item) {
        add->setEnabled(item);
        about->setText(item ? item->data(2, Qt::UserRole).toString() : QString());
    });
    connect(list_, &QTreeWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this] {
        const QTreeWidgetItem *item = list_->currentItem();
        if (item && item->data(0, Qt::UserRole).isValid())
            emit passPicked(passes_.at(item->data(0, Qt::UserRole).toULongLong()));
        else if (item)
            emit pluginPassNamed(item->text(0));
    });
    search({});
}

void PassPalette::search(const QString &text) {
    // Ranks: exact name, name prefix, name substring, then every word found in the name or description.
    std::array<QList<QTreeWidgetItem *>, 4> ranks;
    const QStringList words = text.split(' ', Qt::SkipEmptyParts);
    for (std::size_t i = 0; i < passes_.size(); ++i) {
        const CataloguedPass &pass = passes_[i];
        const QString name = QString::fromStdString(pass.name);
        const QString about = QString::fromStdString(pass.summary.empty() ? pass.parameters : pass.summary);
        QString whole = QString::fromStdString(pass.summary);
        if (!pass.parameters.empty())
            whole += (whole.isEmpty() ? "" : "\n") +
                     tr("Parameters: %1").arg(QString::fromStdString(pass.parameters).replace(';', "; "));
        if (!std::ranges::all_of(words, [&](const QString &word) {
                return (name + ' ' + whole).contains(word, Qt::CaseInsensitive);
            }))
            continue;
        auto *item = new QTreeWidgetItem({name,
                                          pass.language == Language::Spirv  ? "SPIR-V"
                                          : pass.language == Language::Mlir ? "MLIR"
                                                                            : nameOf(pass.level),
                                          about});
        item->setData(0, Qt::UserRole, qulonglong{i});
        item->setData(2, Qt::UserRole, whole);
        if (!about.isEmpty())
            item->setToolTip(2, plainTooltip(whole));
        ranks.at(name == text ? 0 : name.startsWith(text) ? 1 : name.contains(text) ? 2 : 3) << item;
    }
    if (hasPlugins_ && ranks[0].isEmpty() && words.size() == 1)
        ranks[0] << new QTreeWidgetItem({words[0], {}, tr("A plugin's pass of this name")});
    list_->clear();
    list_->addTopLevelItems(ranks[0] + ranks[1] + ranks[2] + ranks[3]);
    list_->setCurrentItem(list_->topLevelItem(0));
}

void PassPalette::keyPressEvent(QKeyEvent *event) {
    const int direction = (event->key() == Qt::Key_Down) - (event->key() == Qt::Key_Up);
    if (direction == 0)
        QDialog::keyPressEvent(event);
    else if (QTreeWidgetItem *item = list_->topLevelItem(list_->currentIndex().row() + direction))
        list_->setCurrentItem(item);
}

} // namespace irscope
