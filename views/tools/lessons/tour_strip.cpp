#include "views/tools/lessons/tour_strip.h"

#include "views/tools/lessons/note_text.h"
#include "views/tools/lessons/tour.h"
#include "views/tools/lessons/tour_actions.h"
#include "views/widgets/appearance.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace irscope {
namespace {

constexpr qsizetype longestTitle = 200;

QString oneLine(const std::string &text) {
    return QString::fromStdString(text).left(longestTitle).simplified();
}

} // namespace

TourStrip::TourStrip(Tour &tour, const TourActions &actions, const Appearance &appearance)
    : tour_(tour), actions_(actions), appearance_(appearance),
      counter_(named("noteCounter", new QToolButton)), title_(named("tourTitle", plainLabel())),
      back_(buttonFor(actions.back)), restart_(buttonFor(actions.restart)), text_(new NoteText(appearance)),
      question_(new QWidget), feedback_(new NoteText(appearance)) {
    setObjectName("tour");
    setAutoFillBackground(true);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    counter_->setText(tr("Notes"));
    counter_->setToolTip(tr("Go to any note, or change the notes"));
    counter_->setAutoRaise(true);
    counter_->setFocusPolicy(Qt::TabFocus);
    counter_->setPopupMode(QToolButton::InstantPopup);
    auto *contents = new QMenu(this);
    counter_->setMenu(contents);
    connect(contents, &QMenu::aboutToShow, this, [this, contents] { listNotes(*contents); });
    setNames(*text_, "tourText", tr("Note"));
    setNames(*feedback_, "tourFeedback", tr("Result of the exercise"));
    auto *row = new QHBoxLayout(question_);
    row->setContentsMargins(3, 2, 3, 2);
    row->addWidget(new QLabel(tr("Predict:")));
    for (std::uint32_t choice = 1; choice <= Exercise::maxChoices; ++choice) {
        QPushButton *button =
            choices_.emplace_back(named("choice", new QPushButton(QString::number(choice))));
        button->setFocusPolicy(Qt::TabFocus);
        button->setMinimumWidth(1); // A long choice must not widen the window.
        connect(button, &QPushButton::clicked, this, [this, choice] { tour_.choose(choice); });
        row->addWidget(button);
    }
    row->addStretch();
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
    for (QToolButton *button :
         {restart_, back_, buttonFor(actions.previous), counter_, buttonFor(actions.next)}) {
        button->setAutoRaise(button == counter_);
        head->addWidget(button);
    }
    head->addWidget(closer);
    layOutPane(*this, {head, text_, question_, feedback_}, 0, {6, 4, 4, 4});

    connect(&tour, &Tour::changed, this, &TourStrip::refresh);
    connect(actions.shown, &QAction::toggled, this, &TourStrip::refresh);
    connect(&appearance, &Appearance::changed, this, &TourStrip::restyle);
    restyle();
}

void TourStrip::refresh() {
    setVisible(tour_.count() > 0 && actions_.shown->isChecked());
    if (tour_.count() == 0)
        return;
    const Note &note = tour_.notes()[tour_.index()];
    counter_->setText(tr("%1 of %2").arg(tour_.index() + 1).arg(tour_.count()) + ' ');
    title_->setText(oneLine(note.title));
    back_->setVisible(tour_.isAway());
    restart_->setVisible(actions_.restart->isEnabled());
    text_->setContent({.text = QString::fromStdString(note.text), .warning = tour_.mismatch()});
    showChoices();
    showFeedback();
}

void TourStrip::showChoices() {
    question_->setVisible(tour_.awaitsAnswer());
    if (!tour_.awaitsAnswer())
        return;
    const std::vector<std::string> &texts = tour_.exercise()->choices;
    for (std::size_t i = 0; i < choices_.size(); ++i) {
        choices_[i]->setVisible(i < texts.size());
        if (i >= texts.size())
            continue;
        const QString text = oneLine(texts[i]);
        choices_[i]->setText(plainMenuText(text));
        choices_[i]->setShortcut(Qt::ALT | static_cast<Qt::Key>(Qt::Key_1 + i));
        choices_[i]->setToolTip(plainTooltip(
            QStringLiteral("%1 (%2)").arg(text, choices_[i]->shortcut().toString(QKeySequence::NativeText))));
    }
}

void TourStrip::showFeedback() {
    const Exercise *exercise = tour_.exercise();
    feedback_->setVisible(exercise && !tour_.awaitsAnswer());
    if (!exercise || tour_.awaitsAnswer())
        return;
    const Theme &theme = appearance_.theme();
    QColor tint = theme.added;
    NoteText::Content content{tr("Done."), QString::fromStdString(exercise->explanation)};
    if (!tour_.isDone()) {
        tint = theme.accent;
        content =
            tour_.hasChanges()
                ? NoteText::Content{tr("Not yet."), tr("The result is not the one that this note asks for.")}
                : NoteText::Content{tr("Try it."), tr("The result is checked here.")};
    } else if (exercise->goal.empty()) {
        const QString answer = oneLine(exercise->choices.at(exercise->answer - 1));
        if (tour_.choice() == exercise->answer) {
            content.lead = tr("Right: “%1”.").arg(answer);
        } else {
            tint = tour_.choice() == 0 ? theme.accent : theme.changed;
            content.lead =
                (tour_.choice() == 0 ? tr("The answer is “%1”.") : tr("Wrong. The answer is “%1”."))
                    .arg(answer);
        }
    }
    QPalette colours;
    colours.setColor(QPalette::Base, theme.tint(tint, 0.2F));
    feedback_->setPalette(colours);
    feedback_->setContent(std::move(content));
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
    refresh();
}

void TourStrip::listNotes(QMenu &menu) {
    constexpr int reach = 15; // List only this many notes before and after the current one.
    menu.clear();
    for (int i = std::max(0, tour_.index() - reach); i < std::min(tour_.count(), tour_.index() + reach);
         ++i) {
        QAction *entry = menu.addAction(
            QStringLiteral("%1. %2").arg(i + 1).arg(plainMenuText(oneLine(tour_.notes()[i].title).left(80))),
            this, [this, i] { tour_.go(i); });
        entry->setCheckable(true);
        entry->setChecked(i == tour_.index());
    }
    menu.addSeparator();
    menu.addActions(actions_.menu->actions());
}

} // namespace irscope
