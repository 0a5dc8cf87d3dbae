/// The command palette: a dialog that finds any command by a few letters of its name, and runs it.
#include "views/shell/commands.h"
#include "views/widgets/widgets.h"

#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QTreeWidget>

namespace irscope {
namespace {

/// Returns the sort rank of a match: 0 if the title equals the text, 1 if it starts with it, 2 if it contains
/// it, 3 for any other match, and 4 for a disabled command.
int rankOf(const WindowCommand &command, const QString &text) {
    if (!command.isEnabled)
        return 4;
    const qsizetype at = command.title.indexOf(text, 0, Qt::CaseInsensitive);
    return at < 0 ? 3 : at > 0 ? 2 : command.title.size() != text.size();
}

class CommandPalette : public QDialog {
public:
    explicit CommandPalette(QMainWindow &window) : QDialog(&window), commands_(commandsOf(window)) {
        setObjectName("commandPalette");
        setWindowTitle(tr("Commands"));
        setAttribute(Qt::WA_DeleteOnClose);
        resize(QSize(42, 26) * fontMetrics().height());
        auto *field = new QLineEdit;
        field->setAccessibleName(tr("Search the commands"));
        field->setPlaceholderText(tr("Type a few letters of a command, a preset or a target"));
        list_->setAccessibleName(tr("Commands"));
        list_->setHeaderLabels({tr("Command"), tr("In"), tr("Keys")});
        list_->header()->setStretchLastSection(false);
        list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        list_->setRootIsDecorated(false);
        list_->setUniformRowHeights(true);
        list_->setFocusPolicy(Qt::NoFocus);
        vbox({field, list_}, this);
        connect(field, &QLineEdit::textChanged, this, &CommandPalette::search);
        connect(field, &QLineEdit::returnPressed, this, [this] { choose(list_->currentItem()); });
        connect(list_, &QTreeWidget::itemClicked, this, &CommandPalette::choose);
        search({});
    }

protected:
    void keyPressEvent(QKeyEvent *event) override {
        const int key = event->key();
        if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
            QKeyEvent copy(event->type(), key, event->modifiers());
            static_cast<QObject *>(list_)->event(&copy); // sendEvent could propagate it back here.
        } else {
            QDialog::keyPressEvent(event);
        }
    }

private:
    void search(const QString &text) {
        std::array<QList<QTreeWidgetItem *>, 5> ranks;
        const QString wanted = text.trimmed();
        const QStringList words = wanted.split(' ', Qt::SkipEmptyParts);
        for (std::size_t i = 0; i < commands_.size(); ++i) {
            const WindowCommand &command = commands_[i];
            const QString all = command.group + ' ' + command.title;
            if (!std::ranges::all_of(
                    words, [&](const QString &word) { return all.contains(word, Qt::CaseInsensitive); }))
                continue;
            auto *item = new QTreeWidgetItem(
                {command.title + (command.isChecked ? "  ✓" : ""), command.group, command.keys});
            item->setData(0, Qt::UserRole, qulonglong{i});
            item->setDisabled(!command.isEnabled);
            ranks.at(rankOf(command, wanted)) << item;
        }
        list_->clear();
        list_->addTopLevelItems(ranks[0] + ranks[1] + ranks[2] + ranks[3] + ranks[4]);
        if (list_->topLevelItemCount() == 0)
            (new QTreeWidgetItem(list_, {tr("No command has these words")}))->setDisabled(true);
        if (!list_->topLevelItem(0)->isDisabled())
            list_->setCurrentItem(list_->topLevelItem(0));
    }

    void choose(const QTreeWidgetItem *item) {
        if (!item || item->isDisabled())
            return;
        // Queued until the palette has closed, so that the command can move the focus or open a dialog.
        QMetaObject::invokeMethod(parent(), commands_.at(item->data(0, Qt::UserRole).toULongLong()).run,
                                  Qt::QueuedConnection);
        accept();
    }

    const std::vector<WindowCommand> commands_;
    QTreeWidget *list_ = new QTreeWidget;
};

} // namespace

void openCommandPalette(QMainWindow &window) {
    (new CommandPalette(window))->open();
}

} // namespace irscope
