#include "views/widgets/widgets.h"

#include "render/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QSettings>
#include <QTableView>
#include <QToolButton>

namespace irscope {
namespace {

/// Keeps a table's rows and columns in proportion to its font.
class FontChangeFilter : public QObject {
public:
    explicit FontChangeFilter(QTableView &table)
        : QObject(&table), table_(table), height_(table.fontMetrics().height()) {
        table.verticalHeader()->setDefaultSectionSize(height_ + rowPadding);
        table.installEventFilter(this);
    }

    bool eventFilter(QObject *, QEvent *event) override {
        if (event->type() != QEvent::FontChange)
            return false;
        const int old = std::exchange(height_, table_.fontMetrics().height());
        table_.verticalHeader()->setDefaultSectionSize(height_ + rowPadding);
        const QHeaderView &columns = *table_.horizontalHeader();
        for (int column = 0; column < columns.count(); ++column)
            if (columns.sectionResizeMode(column) == QHeaderView::Interactive &&
                !columns.isSectionHidden(column))
                table_.setColumnWidth(column, qRound(double(table_.columnWidth(column)) * height_ / old));
        return false;
    }

private:
    static constexpr int rowPadding = 5;

    QTableView &table_;
    int height_;
};

QBoxLayout *fill(QBoxLayout *box, std::initializer_list<BoxItem> items) {
    for (const BoxItem &item : items)
        if (item.layout)
            box->addLayout(item.layout);
        else
            box->addWidget(item.widget, item.stretch);
    return box;
}

} // namespace

QLabel *plainLabel(const QString &text) {
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QString plainTooltip(const QString &text) {
    constexpr qsizetype longest = 1500;
    return QStringLiteral("<p style='white-space:%1'>%2</p>")
        .arg(text.size() > 100 ? "pre-wrap" : "pre", withEllipsis(text, longest).toHtmlEscaped());
}

QString plainMenuText(QString text) {
    text.replace('&', "&&");
    return text;
}

QString withEllipsis(const QString &text, qsizetype longest) {
    return text.size() > longest ? text.left(longest) + "…" : text;
}

QString linkHtml(const QString &url, const QString &html, const QColor &colour) {
    return QStringLiteral("<a href='%1' style='color:%2; text-decoration:none'>").arg(url, colour.name()) +
           html + "</a>";
}

QAction *makeAction(QObject &parent, const char *name, const QString &text, const QKeySequence &keys) {
    QAction *action = named(name, new QAction(text, &parent));
    action->setShortcut(keys);
    return action;
}

void addWidgetShortcut(QWidget &widget, const QString &text, Qt::Key key, std::function<void()> act) {
    widget.addAction(text, key, &widget, std::move(act))->setShortcutContext(Qt::WidgetShortcut);
}

QToolButton *buttonFor(QAction *action) {
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QAction *makeSavedOption(QObject &parent, const char *name, const QString &text, const QString &tip,
                         bool initially) {
    QAction *action = named(name, new QAction(text, &parent));
    const QString key = QStringLiteral("views/") + name;
    action->setToolTip(tip);
    action->setCheckable(true);
    action->setChecked(QSettings().value(key, initially).toBool());
    QObject::connect(action, &QAction::toggled, action,
                     [key](bool checked) { QSettings().setValue(key, checked); });
    return action;
}

void setNames(QWidget &widget, const char *objectName, const QString &accessibleName) {
    widget.setObjectName(objectName);
    widget.setAccessibleName(accessibleName);
}

QBoxLayout *hbox(std::initializer_list<BoxItem> items, QWidget *parent) {
    return fill(new QHBoxLayout(parent), items);
}

QBoxLayout *vbox(std::initializer_list<BoxItem> items, QWidget *parent) {
    return fill(new QVBoxLayout(parent), items);
}

void layOutPane(QWidget &pane, std::initializer_list<BoxItem> items, int spacing, QMargins margins) {
    QBoxLayout *layout = vbox(items, &pane);
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
}

void styleAsList(QTableView &table, int wideColumn) {
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTabKeyNavigation(false);
    table.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table.verticalHeader()->hide();
    table.verticalHeader()->setMinimumSectionSize(1);
    new FontChangeFilter(table);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table.horizontalHeader()->setSectionResizeMode(wideColumn, QHeaderView::Stretch);
}

QPoint arrowDirectionOf(const QKeyEvent &event) {
    if ((event.modifiers() & ~Qt::KeypadModifier) != Qt::ControlModifier)
        return {};
    const int key = event.key();
    return {(key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up)};
}

int moveIndex(int current, int direction, int count) {
    if (count == 0)
        return -1;
    return current < 0 ? (direction > 0 ? 0 : count - 1) : std::clamp(current + direction, 0, count - 1);
}

QString passTitle(const Trace &trace, StepIndex step) {
    return displayName(trace[trace[step].start.pass]);
}

QString stepTitle(const Trace &trace, StepIndex step) {
    if (step == StepIndex::Input)
        return QObject::tr("the input");
    return QObject::tr("step %1 (%2)").arg(number(step)).arg(passTitle(trace, step));
}

int sizeAt(const Trace &trace, ValueId function, StepIndex step) {
    if (function == ValueId::None)
        return static_cast<int>(trace[step].moduleSize);
    const Version *version = trace.versionAt(function, step);
    return version ? static_cast<int>(version->size) : 0;
}

QString signedNumber(int number) {
    return (number < 0 ? "−" : number > 0 ? "+" : "±") + QString::number(std::abs(number));
}

} // namespace irscope
