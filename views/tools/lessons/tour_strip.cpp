#include "views/tools/lessons/tour_strip.h"

#include "views/tools/lessons/tour.h"
#include "views/tools/lessons/tour_actions.h"
#include "views/widgets/appearance.h"
#include "views/widgets/widgets.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QMenu>
#include <QTextEdit>
#include <QToolButton>
#include <QtMath>

namespace irscope {
namespace {

/// Longer text is truncated, since laying it out would block the GUI thread.
constexpr qsizetype longestText = 20'000;
constexpr qsizetype longestTitle = 200;

QString titleOf(const Note &note) {
    return QString::fromStdString(note.title).left(longestTitle).simplified();
}

/// Inserts one line of a note. The only markup is a pair of backticks around code.
void writeLine(QTextCursor &cursor, const QString &line, const QTextCharFormat &code) {
    const QStringList pieces = line.split('`');
    for (qsizetype i = 0; i < pieces.size(); ++i) {
        const bool isOpen = i % 2 == 1;
        const bool isClosed = i + 1 < pieces.size();
        cursor.insertText(isOpen && !isClosed ? '`' + pieces[i] : pieces[i],
                          isOpen && isClosed ? code : QTextCharFormat());
    }
}

} // namespace

TourStrip::TourStrip(Tour &tour, const TourActions &actions, const Appearance &appearance)
    : tour_(tour), actions_(actions), appearance_(appearance),
      counter_(named("noteCounter", new QToolButton)), title_(named("tourTitle", plainLabel())),
      back_(buttonFor(actions.back)), text_(new QTextEdit) {
    setObjectName("tour");
    setAutoFillBackground(true);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    counter_->setText(tr("Notes"));
    counter_->setToolTip(tr("Go to any note, or change the notes"));
    counter_->setAutoRaise(true);
    counter_->setFocusPolicy(Qt::TabFocus);
    counter_->setPopupMode(QToolButton::InstantPopup);
    auto *contents = new QMenu(this);
    counter_->setMenu(contents);
    connect(contents, &QMenu::aboutToShow, this, [this, contents] { listNotes(*contents); });
    setNames(*text_, "tourText", tr("Note"));
    text_->setReadOnly(true);
    text_->setUndoRedoEnabled(false);
    text_->setFrameShape(QFrame::NoFrame);
    text_->document()->setDocumentMargin(3);
    text_->installEventFilter(this);
    auto *close = named("hideNotes", new QAction(QStringLiteral("×"), this));
    close->setToolTip(
        tr("Hide the notes (%1)").arg(actions.shown->shortcut().toString(QKeySequence::NativeText)));
    connect(close, &QAction::triggered, actions.shown, &QAction::toggle);
    QToolButton *closer = buttonFor(close);
    closer->setAccessibleName(tr("Hide the notes"));

    auto *head = new QHBoxLayout;
    head->setSpacing(4);
    head->addSpacing(3);
    head->addWidget(title_, 1);
    for (QToolButton *button : {back_, buttonFor(actions.previous), counter_, buttonFor(actions.next)}) {
        button->setAutoRaise(button == counter_);
        head->addWidget(button);
    }
    head->addWidget(closer);
    layOutPane(*this, {head, text_}, 0, {6, 4, 4, 4});

    connect(&tour, &Tour::changed, this, &TourStrip::refresh);
    connect(actions.shown, &QAction::toggled, this, &TourStrip::refresh);
    connect(&appearance, &Appearance::changed, this, &TourStrip::restyle);
    connect(text_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &TourStrip::fit);
    restyle();
    hide();
}

bool TourStrip::eventFilter(QObject *, QEvent *event) {
    if (event->type() == QEvent::FontChange)
        restyle();
    return false;
}

void TourStrip::refresh() {
    setVisible(tour_.count() > 0 && actions_.shown->isChecked());
    if (tour_.count() == 0)
        return;
    const Note &note = tour_.notes()[tour_.index()];
    counter_->setText(tr("%1 of %2").arg(tour_.index() + 1).arg(tour_.count()) + ' ');
    title_->setText(titleOf(note));
    back_->setVisible(tour_.isAway());
    if (std::pair now(note.text, tour_.mismatch()); now != written_) {
        written_ = std::move(now);
        write();
    }
}

void TourStrip::restyle() {
    const Theme &theme = appearance_.theme();
    QPalette colours;
    for (const auto role : {QPalette::Window, QPalette::Base})
        colours.setColor(role, theme.tint(theme.accent, 0.1F));
    setPalette(colours);
    QFont bold;
    bold.setBold(true);
    title_->setFont(bold);
    write();
}

void TourStrip::write() {
    const Theme &theme = appearance_.theme();
    QTextCharFormat code;
    code.setFont(codeFont(QFontInfo(text_->font()).pixelSize()));
    code.setBackground(theme.background);
    QTextBlockFormat spaced;
    spaced.setTopMargin(text_->fontMetrics().height() / 4.0);

    text_->clear();
    QTextCursor cursor(text_->document());
    cursor.beginEditBlock();
    QString text = QString::fromStdString(written_.first).remove('\r');
    if (text.size() > longestText)
        text = text.left(longestText) + tr("… (the rest is too long to show)");
    for (const QString &line : text.split('\n', Qt::SkipEmptyParts)) {
        if (!cursor.atStart())
            cursor.insertBlock(spaced, {});
        writeLine(cursor, line, code);
    }
    if (!written_.second.isEmpty()) {
        spaced.setBackground(theme.tint(theme.changed, 0.25F));
        QTextCharFormat bold;
        bold.setFontWeight(QFont::Bold);
        if (!cursor.atStart())
            cursor.insertBlock(spaced, {});
        cursor.insertText(written_.second, bold);
    }
    cursor.endEditBlock();
    text_->moveCursor(QTextCursor::Start);
}

void TourStrip::fit() {
    const int most = 8 * text_->fontMetrics().lineSpacing();
    const int wanted = qCeil(text_->document()->size().height());
    text_->setVerticalScrollBarPolicy(wanted > most ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    text_->setFixedHeight(std::min(wanted, most));
}

void TourStrip::listNotes(QMenu &menu) {
    constexpr int reach = 15; // List only this many notes before and after the current one.
    menu.clear();
    for (int i = std::max(0, tour_.index() - reach); i < std::min(tour_.count(), tour_.index() + reach);
         ++i) {
        QAction *entry = menu.addAction(
            QStringLiteral("%1. %2").arg(i + 1).arg(titleOf(tour_.notes()[i]).left(80).replace('&', "&&")),
            this, [this, i] { tour_.go(i); });
        entry->setCheckable(true);
        entry->setChecked(i == tour_.index());
    }
    menu.addSeparator();
    menu.addActions(actions_.menu->actions());
}

} // namespace irscope
