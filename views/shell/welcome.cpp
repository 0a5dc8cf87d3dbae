#include "views/shell/welcome.h"

#include "document/languages.h"
#include "views/shell/document_controller.h"
#include "views/shell/opener.h"
#include "views/tools/lessons/lessons.h"
#include "views/widgets/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace irscope {
namespace {

constexpr int maxRecentFiles = 9;
constexpr int columnCharacters = 44;

/// A row of a list: a title, and a dimmed detail in the room that is left.
class LinkButton : public QPushButton {
public:
    LinkButton(const QString &title, QString detail)
        : QPushButton(plainMenuText(title)), title_(title), detail_(std::move(detail)) {
        setAutoDefault(true); // Enter clicks it.
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
    }

    [[nodiscard]] QSize sizeHint() const override {
        return {columnCharacters * fontMetrics().averageCharWidth() + 2 * margin, fontMetrics().height() + 8};
    }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent *) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        QColor tint = palette().color(QPalette::Link);
        tint.setAlphaF(underMouse() || hasFocus() ? 0.12F : 0);
        painter.setBrush(tint);
        painter.setPen(hasFocus() ? QPen(palette().color(QPalette::Link)) : QPen(Qt::NoPen));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
        QRect room = rect().adjusted(margin, 0, -margin, 0);
        for (const auto &[text, role] :
             {std::pair(title_, QPalette::Link), {detail_, QPalette::PlaceholderText}}) {
            const QString shown = fontMetrics().elidedText(text, Qt::ElideMiddle, room.width());
            painter.setPen(palette().color(role));
            painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, shown);
            room.setLeft(room.left() + fontMetrics().horizontalAdvance(shown) + margin);
        }
    }

private:
    static constexpr int margin = 8;
    QString title_;
    QString detail_;
};

QLabel *heading(const QString &text, const QString &size = "large") {
    return new QLabel(QStringLiteral("<span style='font-size: %1'><b>%2</b></span>").arg(size, text));
}

QLabel *dimmed(const QString &text) {
    auto *label = new QLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

} // namespace

Welcome::Welcome(Opener &opener, Workbench &workbench) {
    auto *languages = new QHBoxLayout;
    for (const InputLanguage &language : inputLanguages) {
        auto *button = new QPushButton(language.title);
        button->setObjectName(QStringLiteral("start") + language.key);
        button->setAccessibleName(tr("New %1").arg(language.title));
        button->setAutoDefault(true);
        button->setMinimumHeight(5 * fontMetrics().height() / 2);
        connect(button, &QPushButton::clicked, &opener, [&opener, &language] { opener.openNew(language); });
        languages->addWidget(button, 1);
        first_ = first_ ? first_ : button;
    }

    auto *columns = new QHBoxLayout;
    columns->setSpacing(20);
    const auto addColumn = [&](const QString &title, const QString &about) {
        auto *list = named("startList", new QFrame);
        list->setFrameShape(QFrame::StyledPanel);
        list->setBackgroundRole(QPalette::Base);
        list->setAutoFillBackground(true);
        layOutPane(*list, {}, 0, {6, 6, 6, 6});
        list->layout()->setAlignment(Qt::AlignTop);
        QBoxLayout *column = vbox({heading(title), dimmed(about), {list, 1}});
        column->setSpacing(4);
        columns->addLayout(column, 1);
        return list->layout();
    };
    const auto addLink = [&](QLayout *column, const QString &title, const auto &act,
                             const QString &detail = {}) {
        auto *link = new LinkButton(title, detail);
        connect(link, &QPushButton::clicked, &opener, act);
        column->addWidget(link);
        return link;
    };
    QLayout *column = addColumn(tr("Your files"), tr("Open one, drop it here, or paste code"));
    addLink(
        column, tr("Open…"), [&opener] { opener.askForFile(); },
        QKeySequence(QKeySequence::Open).toString(QKeySequence::NativeText));
    for (const QString &path : Opener::recentFiles().mid(0, maxRecentFiles))
        addLink(
            column, QFileInfo(path).fileName(), [&opener, path] { opener.openPath(path); },
            QFileInfo(path).path())
            ->setToolTip(plainTooltip(path));
    column = addColumn(tr("Lessons"), tr("Guided tours, easiest first"));
    for (const Lesson &lesson : lessons())
        addLink(column, lesson.title, [&workbench, &lesson] { openSaved(workbench, lesson.path); });
    column = addColumn(tr("Examples"), tr("To explore on your own"));
    for (const Opener::Example &example : Opener::examples())
        addLink(column, example.title, [&opener, &example] { opener.openExample(example); });

    auto *icon = new QLabel;
    icon->setPixmap(QApplication::windowIcon().pixmap(3 * fontMetrics().height()));
    QBoxLayout *title = hbox({icon, vbox({heading("irscope", "xx-large"),
                                          dimmed(tr("See what each compiler pass does to your code."))})});
    title->addStretch();

    auto *middle = new QVBoxLayout;
    middle->addStretch(2);
    middle->addLayout(title);
    middle->addSpacing(18);
    middle->addWidget(heading(tr("Start typing")));
    middle->addLayout(languages);
    middle->addSpacing(18);
    middle->addLayout(columns);
    middle->addStretch(3);
    auto *page = new QWidget;
    auto *layout = new QHBoxLayout(page);
    layout->addStretch();
    layout->addLayout(middle);
    layout->addStretch();
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setWidget(page);
}

void Welcome::showEvent(QShowEvent *event) {
    QScrollArea::showEvent(event);
    first_->setFocus(Qt::TabFocusReason);
}

} // namespace irscope
